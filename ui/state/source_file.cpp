#include "ui/state/source_file.h"

#include "core/base/notebook.h"
#include "core/model/case.h"

#include <QFile>
#include <QFileInfo>

#include <filesystem>

namespace sleuth {
namespace {

constexpr qint64 largestSource = 2 << 20;
/// Most of a notebook is its outputs.
constexpr qint64 largestNotebook = 64 << 20;

} // namespace

SourceFile SourceFile::read(const QString& path) {
    const auto notebook = notebookPath(path.toStdString());
    QFile file(notebook ? QString::fromStdString(notebook->file) : path);
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly))
        return {.unreadable = path + " cannot be read."};
    return from(file.read(std::min(file.size(), notebook ? largestNotebook : largestSource) + 1), path);
}

SourceFile SourceFile::from(QByteArray bytes, const QString& path) {
    SourceFile source{std::move(bytes)};
    if (const auto notebook = notebookPath(path.toStdString())) {
        source.text = QString::fromStdString(notebookCode(source.bytes.toStdString(), notebook->cell));
        if (source.text.isEmpty() || source.text.size() > largestSource)
            return {.bytes = source.bytes, .unreadable = "This notebook's code cannot be shown."};
    } else if (source.bytes.contains('\0')) {
        source.unreadable = "This is a compiled program. Lines that findings name are shown here.";
    } else if (source.bytes.size() > largestSource) {
        source.unreadable = "This file is too large to show.";
    } else {
        source.text = QString::fromUtf8(source.bytes).replace("\r\n", "\n");
    }
    return source;
}

QByteArray SourceFile::encode(QString edited) const {
    return (bytes.contains("\r\n") ? edited.replace("\n", "\r\n") : edited).toUtf8();
}

bool SourceFile::survivesEditing() const {
    return unreadable.isEmpty() && encode(text) == bytes && !text.contains('\r') &&
           !text.contains(QChar::ParagraphSeparator) && !text.contains(QChar::LineSeparator);
}

SourceFile keptSource(const Case& found, const std::string& path) {
    const QString name = QString::fromStdString(path);
    const auto notebook = notebookPath(path);
    if (const auto kept = found.sources.find(notebook ? notebook->file : path); kept != found.sources.end())
        return SourceFile::from(QByteArray::fromStdString(kept->second), name);
    // Lines name the scenario's notebook by its absolute path, and the user may have given another.
    const auto own = found.sources.find(found.scenario.path);
    if (notebook && own != found.sources.end() &&
        std::filesystem::path(notebook->file).filename() == std::filesystem::path(own->first).filename())
        return SourceFile::from(QByteArray::fromStdString(own->second), name);
    return {.unreadable = "The case does not hold this file's text."};
}

} // namespace sleuth

#include "ui/state/source_file.h"

#include "core/model/case.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace sleuth {
namespace {

constexpr qint64 largestSource = 2 << 20;
/// Most of a notebook is its outputs.
constexpr qint64 largestNotebook = 64 << 20;

/// A source line names its cell as in "train.ipynb#cell3".
struct NotebookPath {
    QString file;
    /// Counts from 1; 0 for all of them.
    int cell = 0;
};

std::optional<NotebookPath> notebookPath(const QString& path) {
    static const QRegularExpression form(R"(^(.*\.ipynb)(?:#cell(\d+))?$)");
    const QRegularExpressionMatch match = form.match(path);
    return match.hasMatch() ? std::optional(NotebookPath{match.captured(1), match.captured(2).toInt()}) : std::nullopt;
}

QString codeOfCells(const QByteArray& notebook, int onlyCell) {
    QStringList cells;
    for (int number = 0; const auto& entry : QJsonDocument::fromJson(notebook).object().value("cells").toArray()) {
        const QJsonObject cell = entry.toObject();
        QString code = cell["source"].toVariant().toStringList().join("");
        if (++number == onlyCell)
            return code;
        if (onlyCell == 0 && cell["cell_type"] == "code")
            cells << "# Cell " + QString::number(number) + "\n" + code;
    }
    return cells.join("\n\n");
}

} // namespace

SourceFile SourceFile::read(const QString& path) {
    const auto notebook = notebookPath(path);
    QFile file(notebook ? notebook->file : path);
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly))
        return {.unreadable = path + " cannot be read."};
    return from(file.read(std::min(file.size(), notebook ? largestNotebook : largestSource) + 1), path);
}

SourceFile SourceFile::from(QByteArray bytes, const QString& path) {
    SourceFile source{std::move(bytes)};
    if (const auto notebook = notebookPath(path)) {
        source.text = codeOfCells(source.bytes, notebook->cell);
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
    const auto notebook = notebookPath(name);
    if (const auto kept = found.sources.find(notebook ? notebook->file.toStdString() : path);
        kept != found.sources.end())
        return SourceFile::from(QByteArray::fromStdString(kept->second), name);
    // Lines name the scenario's notebook by its absolute path, and the user may have given another.
    const auto own = found.sources.find(found.scenario.path);
    if (notebook && own != found.sources.end() &&
        QFileInfo(notebook->file).fileName() == QFileInfo(QString::fromStdString(own->first)).fileName())
        return SourceFile::from(QByteArray::fromStdString(own->second), name);
    return {.unreadable = "The case does not hold this file's text."};
}

} // namespace sleuth

#include "ui/state/source_file.h"

#include <QFile>
#include <QFileInfo>

namespace sleuth {
namespace {

constexpr qint64 largestSource = 2 << 20;

} // namespace

SourceFile SourceFile::read(const QString& path) {
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return {.unreadable = path + " cannot be read."};
    SourceFile source{file.read(largestSource + 1)};
    if (source.bytes.contains('\0'))
        source.unreadable = "This is a compiled program. Lines that findings name are shown here.";
    else if (source.bytes.size() > largestSource)
        source.unreadable = "This file is too large to show.";
    else
        source.text = QString::fromUtf8(source.bytes).replace("\r\n", "\n");
    return source;
}

QByteArray SourceFile::encode(QString edited) const {
    return (bytes.contains("\r\n") ? edited.replace("\n", "\r\n") : edited).toUtf8();
}

bool SourceFile::survivesEditing() const {
    return unreadable.isEmpty() && encode(text) == bytes && !text.contains('\r') &&
           !text.contains(QChar::ParagraphSeparator) && !text.contains(QChar::LineSeparator);
}

} // namespace sleuth

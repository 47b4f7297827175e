#pragma once

#include <QString>

namespace sleuth {

/// A file's contents, as an editor holds them.
struct SourceFile {
    QByteArray bytes;
    /// With "\n" between lines.
    QString text;
    /// Why there is no text, as a sentence; or nothing.
    QString unreadable;

    [[nodiscard]] static SourceFile read(const QString& path);

    /// With this file's line ends.
    [[nodiscard]] QByteArray encode(QString edited) const;
    /// False where saving would change more than the user did: another encoding, or mixed line ends.
    [[nodiscard]] bool survivesEditing() const;
};

} // namespace sleuth

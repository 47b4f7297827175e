#pragma once

#include <QString>

namespace sleuth {

struct Case;

/// A file's contents, as an editor holds them.
struct SourceFile {
    QByteArray bytes;
    /// With "\n" between lines.
    QString text;
    /// Why there is no text, as a sentence; or nothing.
    QString unreadable;

    [[nodiscard]] static SourceFile read(const QString& path);
    /// The path says what kind of file it is.
    [[nodiscard]] static SourceFile from(QByteArray bytes, const QString& path);

    /// With this file's line ends.
    [[nodiscard]] QByteArray encode(QString edited) const;
    /// False where saving would change more than the user did: another encoding, or mixed line ends.
    [[nodiscard]] bool survivesEditing() const;
};

/// As it was when the scenario ran. Never reads the disk, where the file may be another by now.
[[nodiscard]] SourceFile keptSource(const Case& found, const std::string& path);

} // namespace sleuth

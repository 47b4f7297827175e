#pragma once

#include <QString>

namespace sleuth {

/// Also by its name, so that a damaged one is refused as a case and not offered as a script.
[[nodiscard]] bool isCase(const QString& path);

/// A folder with a hunt.json, or any JSON: nothing else that the window opens has that suffix.
[[nodiscard]] bool isHunt(const QString& path);

/// A tensor file, text that may hold prints, or a folder.
[[nodiscard]] bool holdsTensors(const QString& path);

} // namespace sleuth

#pragma once

#include <QString>

namespace sleuth {

/// Also by its name, so that a damaged one is refused as a case and not offered as a script.
[[nodiscard]] bool isCase(const QString& path);

/// A tensor file, text that may hold prints, or a folder.
[[nodiscard]] bool holdsTensors(const QString& path);

} // namespace sleuth

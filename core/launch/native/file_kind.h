#pragma once

#include "core/model/scenario.h"

namespace sleuth {

enum class FileKind { Python, CppSource, Program };

/// Throws CannotRun, saying what the file is, if it is none of these.
[[nodiscard]] FileKind kindOf(const Scenario& scenario);

} // namespace sleuth

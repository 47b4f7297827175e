#pragma once

#include "core/formats/printed/cursor.h"

namespace sleuth::printed {

// Each of these gives nothing, and stays, if what stands at the cursor does not begin like its form.
// Once it does, they throw UnreadablePrint for what they cannot read.

/// `tensor(...)`, `array(...)` or `exact(...)`.
[[nodiscard]] std::optional<PrintedTensor> takeCall(Cursor& cursor);

/// `[1. 2.]`, with MXNet's footer if it has one. Logs are full of brackets, so one that holds a lone integer or nothing
/// counts only if it ends its line and is `announced`: by a label, or by the line's beginning.
[[nodiscard]] std::optional<PrintedTensor> takeBareList(Cursor& cursor, bool announced);

} // namespace sleuth::printed

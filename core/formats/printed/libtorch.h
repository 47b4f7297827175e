#pragma once

#include "core/formats/printed/cursor.h"

namespace sleuth::printed {

/// libtorch's print is known by its last line, `[ CPUFloatType{2,3} ]`, and read upwards from there, but not above
/// `floor`. Gives nothing, and stays, if no such line is at the cursor. Throws UnreadablePrint.
[[nodiscard]] std::optional<PrintedTensor> takeLibtorchPrint(Cursor& cursor, std::size_t floor);

/// TorchScript once printed `tensor(...)` above that line. If one follows, it becomes part of `print`.
void takeLibtorchFooter(Cursor& cursor, PrintedTensor& print);

} // namespace sleuth::printed

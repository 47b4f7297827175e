#pragma once

#include "core/formats/printed/cursor.h"

namespace sleuth::printed {

/// Reads libtorch's slices, blocks of columns, scale lines and rows, which end at the cursor and begin at or after
/// `floor`. Leaves the cursor at their beginning. Throws UnreadablePrint.
[[nodiscard]] PrintedArray takeRowsAbove(Cursor& cursor, std::size_t floor, const Shape& shape);

} // namespace sleuth::printed

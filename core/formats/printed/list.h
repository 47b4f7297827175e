#pragma once

#include "core/formats/printed/cursor.h"

namespace sleuth::printed {

/// Nested brackets, a lone number or a lone ellipsis. Throws UnreadablePrint.
[[nodiscard]] PrintedArray takeArray(Cursor& cursor, bool withCommas);

} // namespace sleuth::printed

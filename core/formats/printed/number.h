#pragma once

#include "core/formats/printed/cursor.h"

namespace sleuth::printed {

/// Moves past a number and gives it, multiplied by 10^scale; or stays, if none stands there whole.
[[nodiscard]] std::optional<PrintedNumber> takeNumber(Cursor& cursor, int scale = 0);

/// Whether `value` is no further from what is written than rounding to its last digit explains.
[[nodiscard]] bool couldBePrintedAs(long double value, const Decimal& written);

} // namespace sleuth::printed

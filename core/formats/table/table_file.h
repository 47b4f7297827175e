#pragma once

// CSV and its kin, and what `numpy.savetxt` writes.

#include "core/formats/tensor_file.h"

#include <string_view>

namespace sleuth {

/// How finely the numbers of one column are written.
struct ColumnDigits {
    /// The most that any has: behind the point, and from its first digit on.
    int decimals = 0;
    int digits = 0;
    int usualDigits = 0;
    /// It seems to be rounded to these. Short numbers such as 0.5 are taken at their word.
    bool isRounded = false;
};

enum class TableLikeness {
    None,
    /// Rows of one width with numbers in them, as a log may have too.
    Some,
    /// Nothing but numbers and comments.
    Numbers,
};

/// Judges by the first rows.
[[nodiscard]] TableLikeness likenessToTable(std::string_view text);

/// One array if it holds only numbers and has no header, and else one for each column. Throws BadFile.
[[nodiscard]] TensorFile readTableFile(std::string_view text, const std::stop_token& stop);

} // namespace sleuth

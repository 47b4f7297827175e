#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sleuth::table {

/// A number as a table writes it.
struct Cell {
    /// In rising generality. An empty cell and "NA" are missing.
    enum class Kind { Integer, Missing, Real, Complex };

    Kind kind = Kind::Real;
    std::int64_t integer = 0;
    std::complex<double> value;
    /// How many digits it has from the first that is not 0, and how far behind the point the last one counts.
    int digits = 0;
    int decimals = 0;
    /// As in "2.50", which only a format with fixed digits writes.
    bool endsInZeros = false;
};

/// `point` is '.' or ','; the other may group thousands. Nothing for text, which includes "007" and integers that
/// need more than 64 bits.
[[nodiscard]] std::optional<Cell> readCell(std::string_view text, char point);

/// With either point. A missing value is none.
[[nodiscard]] bool isNumber(std::string_view text);

} // namespace sleuth::table

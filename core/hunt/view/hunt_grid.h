#pragma once

#include "core/hunt/view/marks.h"

namespace sleuth {

/// A hunt's cells, with a row for each operator and a column for each dtype. The hunt must outlive it.
class HuntGrid {
public:
    HuntGrid() = default;
    explicit HuntGrid(const Hunt& hunt);

    /// In alphabetical order.
    [[nodiscard]] const std::vector<std::string>& operators() const { return operators_; }
    /// In the order in which they are hunted, so that the grid fills from the left.
    [[nodiscard]] const std::vector<std::string>& dtypes() const { return dtypes_; }

    /// Null if the operator does not support the dtype.
    [[nodiscard]] const Cell* cellAt(std::size_t row, std::size_t column) const { return at(row, column).cell; }
    [[nodiscard]] HuntMark markAt(std::size_t row, std::size_t column) const { return at(row, column).mark; }
    [[nodiscard]] bool hasFinding(std::size_t row) const;

    /// Those whose operator's name holds `text`, in any case.
    [[nodiscard]] std::vector<std::size_t> rowsMatching(const std::string& text, bool onlyFindings) const;

    /// A column of those rows, squeezed or stretched to `height` pixels. Each pixel has its worst cell, and a finding
    /// spreads over a few, so that one among thousands of rows can still be seen.
    [[nodiscard]] std::vector<HuntMark> squeeze(const std::vector<std::size_t>& rows, std::size_t column,
                                                std::size_t height) const;

private:
    struct Square {
        const Cell* cell = nullptr;
        HuntMark mark = HuntMark::NoCell;
    };

    [[nodiscard]] const Square& at(std::size_t row, std::size_t column) const;

    std::vector<std::string> operators_;
    std::vector<std::string> dtypes_;
    std::vector<Square> squares_;
};

} // namespace sleuth

#pragma once

#include "core/formats/table/rows.h"

namespace sleuth::table {

struct Layout {
    /// Comments, and what stands above the header.
    std::vector<std::string> titles;
    /// One for each column, or none. A name may be empty.
    std::vector<std::string> names;
    /// All of one width, without empty columns at the edges and without a column of row numbers.
    std::vector<Row> data;
    /// For each empty row among the data, how many others stand before it.
    std::vector<std::int64_t> emptyPlaces;
};

/// Throws BadFile if a row of data has another number of cells than the rest.
[[nodiscard]] Layout layOut(Rows rows);

} // namespace sleuth::table

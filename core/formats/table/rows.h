#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace sleuth::table {

struct Row {
    /// Where it ends, from 1.
    std::size_t line = 0;
    std::vector<std::string> cells;
};

struct Rows {
    char separator = ',';
    /// Each has a cell that is not empty.
    std::vector<Row> filled;
    /// Lines that begin with '#'.
    std::vector<std::string> comments;
    /// For each row of nothing but separators, how many filled ones stand before it.
    std::vector<std::int64_t> emptyPlaces;

    /// The number of cells that most rows have; of several, the last row's.
    [[nodiscard]] std::size_t usualWidth() const;
};

/// The first rows of clean text, split by the separator that makes the most numbers of them.
[[nodiscard]] Rows sampleRows(std::string_view text);

/// A space stands for any number of them. Throws BadFile if a quote stays open, past the limit, or on a stop.
[[nodiscard]] Rows splitRows(std::string_view text, char separator, const std::stop_token& stop);

} // namespace sleuth::table

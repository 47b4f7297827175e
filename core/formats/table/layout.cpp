#include "core/formats/table/layout.h"

#include "core/formats/bad_file.h"
#include "core/formats/table/cell.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace sleuth::table {
namespace {

bool hasNumber(const Row& row) {
    return std::ranges::any_of(row.cells, isNumber);
}

/// Spreadsheets pad a row with empty cells.
std::size_t usedWidth(const Row& row) {
    return row.cells.size() - static_cast<std::size_t>(
                                  std::ranges::find_if_not(row.cells.rbegin(), row.cells.rend(), &std::string::empty) -
                                  row.cells.rbegin());
}

void dropEmptyFirstColumns(std::vector<Row>& rows) {
    std::ptrdiff_t empty = PTRDIFF_MAX;
    for (const Row& row : rows)
        empty = std::min(empty, std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin());
    for (Row& row : rows)
        row.cells.erase(row.cells.begin(), row.cells.begin() + empty);
}

/// A title begins with text, and leaves most of the width empty, or has a header below it.
std::size_t countTitles(const Rows& rows, std::size_t width) {
    const std::vector<Row>& all = rows.filled;
    std::size_t widest = 0;
    for (const Row& row : all)
        widest = std::max(widest, row.cells.size() == width ? usedWidth(row) : 0);
    const auto isFull = [&](const Row& row) { return usedWidth(row) * 2 > widest && usedWidth(row) <= width; };
    const auto isText = [](const std::string& cell) { return !readCell(cell, '.') && !readCell(cell, ','); };
    const auto data = std::ranges::find_if(all, [&](const Row& row) {
        return row.cells.size() == width && hasNumber(row) && (isFull(row) || !isText(row.cells[0]));
    });
    const auto isTitle = [&](std::size_t index) {
        const Row& row = all[index];
        if (row.cells.size() < widest || !isFull(row))
            return isText(row.cells[0]);
        return data != all.end() && &row + 1 < &*data && isText(all[index + 1].cells.back()) && isFull(all[index + 1]);
    };
    std::size_t count = 0;
    while (count + 1 < all.size() && isTitle(count))
        ++count;
    return count;
}

bool countsFromZero(std::span<const std::string> cells) {
    std::size_t next = 0;
    return std::ranges::all_of(cells, [&](const std::string& cell) { return cell == std::to_string(next++); });
}

/// pandas numbers the columns of a frame that has no names.
bool numbersTheColumns(const std::vector<Row>& rows) {
    const std::span<const std::string> first = rows[0].cells;
    if (rows.size() < 2 || first.size() < 2)
        return false;
    const auto hasPoint = [](const std::string& cell) { return cell.find_first_of(".,") != std::string::npos; };
    return first[0].empty() ? countsFromZero(first.subspan(1))
                            : countsFromZero(first) && std::ranges::all_of(rows[1].cells, hasPoint);
}

void takeHeader(Layout& layout) {
    const std::vector<std::string>& first = layout.data[0].cells;
    const bool areNumbered = numbersTheColumns(layout.data);
    const auto isMissing = [](const std::string& cell) { return readCell(cell, '.').has_value(); };
    if (!areNumbered && (hasNumber(layout.data[0]) || std::ranges::all_of(first, isMissing)))
        return;
    layout.names = first;
    layout.data.erase(layout.data.begin());
    std::size_t next = 0;
    const auto isNumbered = [&](const Row& row) { return row.cells[0] == std::to_string(next++); };
    if (layout.names.size() > 1 && layout.names[0].empty() && std::ranges::all_of(layout.data, isNumbered)) {
        layout.names.erase(layout.names.begin());
        for (Row& row : layout.data)
            row.cells.erase(row.cells.begin());
    }
    if (areNumbered)
        layout.names.clear();
}

} // namespace

Layout layOut(Rows rows) {
    Layout layout{.titles = std::move(rows.comments)};
    if (rows.filled.empty())
        return layout;
    dropEmptyFirstColumns(rows.filled);
    const std::size_t width = rows.usualWidth();
    const std::size_t titles = countTitles(rows, width);
    std::size_t used = 0;
    for (std::size_t index = 0; index < rows.filled.size(); ++index) {
        Row& row = rows.filled[index];
        if (index < titles) {
            layout.titles.push_back(fmt::format("{}", fmt::join(std::span(row.cells).first(usedWidth(row)), " ")));
            continue;
        }
        used = std::max(used, usedWidth(row));
        layout.data.push_back(std::move(row));
    }
    for (Row& row : layout.data) {
        if (row.cells.size() < std::min(used, width) || usedWidth(row) > width)
            throw UnsupportedArray(fmt::format("line {}: it has {} cell{}, and most rows have {}", row.line,
                                               row.cells.size(), row.cells.size() == 1 ? "" : "s", width));
        row.cells.resize(std::min(used, width));
    }
    takeHeader(layout);
    const auto above = static_cast<std::int64_t>(rows.filled.size() - layout.data.size());
    for (const std::int64_t place : rows.emptyPlaces)
        if (place >= above)
            layout.emptyPlaces.push_back(place - above);
    return layout;
}

} // namespace sleuth::table

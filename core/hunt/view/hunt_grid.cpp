#include "core/hunt/view/hunt_grid.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>

namespace sleuth {
namespace {

constexpr std::size_t thinnestFinding = 4;

std::string inLowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

} // namespace

HuntGrid::HuntGrid(const Hunt& hunt) {
    std::unordered_map<std::string, std::size_t> rows;
    std::unordered_map<std::string, std::size_t> columns;
    std::set<std::pair<std::string, std::string>> alphabetical;
    for (const Cell& cell : hunt.cells) {
        if (rows.try_emplace(cell.op).second)
            alphabetical.emplace(inLowerCase(cell.op), cell.op);
        if (columns.try_emplace(cell.dtype, dtypes_.size()).second)
            dtypes_.push_back(cell.dtype);
    }
    for (const auto& [key, name] : alphabetical) {
        rows[name] = operators_.size();
        operators_.push_back(name);
    }
    squares_.resize(operators_.size() * dtypes_.size());
    for (const Cell& cell : hunt.cells)
        squares_[rows[cell.op] * dtypes_.size() + columns[cell.dtype]] = {&cell, markOf(hunt, cell)};
}

const HuntGrid::Square& HuntGrid::at(std::size_t row, std::size_t column) const {
    return squares_.at(row * dtypes_.size() + column);
}

bool HuntGrid::hasFinding(std::size_t row) const {
    for (std::size_t column = 0; column < dtypes_.size(); ++column)
        if (isFinding(markAt(row, column)))
            return true;
    return false;
}

std::vector<std::size_t> HuntGrid::rowsMatching(const std::string& text, bool onlyFindings) const {
    const std::string wanted = inLowerCase(text);
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < operators_.size(); ++row)
        if (inLowerCase(operators_[row]).find(wanted) != std::string::npos && (!onlyFindings || hasFinding(row)))
            rows.push_back(row);
    return rows;
}

std::vector<HuntMark> HuntGrid::squeeze(const std::vector<std::size_t>& rows, std::size_t column,
                                        std::size_t height) const {
    std::vector<HuntMark> pixels(height, HuntMark::NoCell);
    for (std::size_t place = 0; place < rows.size(); ++place) {
        const HuntMark mark = markAt(rows[place], column);
        const std::size_t thinnest = std::min(isFinding(mark) ? thinnestFinding : 1, height);
        const std::size_t top = std::min(place * height / rows.size(), height - thinnest);
        const std::size_t end = std::max((place + 1) * height / rows.size(), top + thinnest);
        for (std::size_t pixel = top; pixel < end; ++pixel)
            pixels[pixel] = std::max(pixels[pixel], mark);
    }
    return pixels;
}

} // namespace sleuth

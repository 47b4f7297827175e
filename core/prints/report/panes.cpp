#include "core/prints/report/panes.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostLines = 30;
constexpr std::string_view divider = " | ";
constexpr std::string_view indent = "  ";

std::size_t widthOf(const Pane& pane) {
    std::size_t width = pane.heading.size();
    for (const std::string& line : pane.lines)
        width = std::max(width, line.size());
    return width;
}

std::string bandOf(std::span<const Pane> panes, const Style& style) {
    std::vector<std::string> rows(
        1 + std::ranges::max(panes, {}, [](const Pane& pane) { return pane.lines.size(); }).lines.size(),
        std::string(indent));
    for (const Pane& pane : panes) {
        const std::size_t width = widthOf(pane);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::string cell = row == 0 ? pane.heading : row <= pane.lines.size() ? pane.lines[row - 1] : "";
            rows[row] += row == 0 ? style.strong(cell) : cell;
            if (&pane != &panes.back())
                rows[row] += std::string(width - cell.size(), ' ') + style.faint(divider);
        }
    }
    std::string band;
    for (const std::string& row : rows)
        band += row.substr(0, row.find_last_not_of(' ') + 1) + "\n";
    return band;
}

} // namespace

std::vector<std::string> linesOf(std::string_view text) {
    std::vector<std::string> lines;
    for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        lines.emplace_back(text.substr(begin, end - begin));
    }
    return lines;
}

std::string sideBySide(std::vector<Pane> panes, const PrintsView& view) {
    for (Pane& pane : panes) {
        if (const std::size_t count = pane.lines.size(); count > mostLines && !view.showsAll) {
            pane.lines.resize(mostLines - 1);
            pane.lines.push_back(fmt::format("({} more lines: --all)", count - pane.lines.size()));
        }
        for (std::string& line : pane.lines)
            line = view.style.plain(line);
    }
    std::string text;
    for (std::size_t first = 0, end = 0; first < panes.size(); first = end) {
        std::size_t width = indent.size() + widthOf(panes[end++]);
        while (end < panes.size() && (width += divider.size() + widthOf(panes[end])) <= view.width)
            ++end;
        text += bandOf(std::span(panes).subspan(first, end - first), view.style) + "\n";
    }
    return text;
}

} // namespace sleuth

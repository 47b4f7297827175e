#include "core/present/exports/html/timeline.h"

#include "core/model/message.h"
#include "core/present/exports/escape.h"
#include "core/present/words/timeline_rows.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::uint64_t mostDrawnColumns = 50;
constexpr std::size_t mostDrawnRows = 40;
constexpr std::size_t columnsPerTick = 5;

std::string timelineCell(const TimelineTable::Cell& cell, const CauseWords& words) {
    if (cell.steps == 0)
        return "<td>";
    const std::string tip = fmt::format("<td data-tip=\"{} of {} steps\"", cell.marked, cell.steps);
    if (cell.marked == 0)
        return tip + ">";
    const std::uint64_t opacity = 0x70 + 0x8F * cell.marked / cell.steps;
    return fmt::format("{} style=\"background:#{:06x}{:02x}\">{}", tip, words.colour, opacity, words.glyph);
}

} // namespace

std::string timelineHtml(const Origin& origin) {
    if (!origin.timeline)
        return "";
    const TimelineTable table = tabulate(*origin.timeline, mostDrawnColumns);
    if (!table.isTelling())
        return "";
    std::string html =
        fmt::format("<h4>Timeline</h4>\n<p class=\"faint\">{} Rows come in the order in which they are reached.</p>\n"
                    "<table class=\"map timeline\"><tr><th>",
                    asSentence(summarizeTimeline(table, origin.cause == Cause::NonFinite, origin.timeline->isCut)));
    for (std::size_t column = 0; column < table.rows[0].cells.size(); column += columnsPerTick)
        html += fmt::format("<th colspan={}>{}", columnsPerTick, column * table.iterationsPerColumn);
    for (const TimelineTable::Row& row : std::span(table.rows).first(std::min(table.rows.size(), mostDrawnRows))) {
        html += "\n<tr><th>" + escapeMarkup(cutText(row.name, 60));
        for (const TimelineTable::Cell& cell : row.cells)
            html += timelineCell(cell, wordsFor(origin.cause));
    }
    html += "\n</table>\n";
    if (table.rows.size() > mostDrawnRows)
        html += fmt::format("<p class=\"faint\">JSON lists {} more rows.</p>\n", table.rows.size() - mostDrawnRows);
    return html;
}

} // namespace sleuth

#include "core/lessons/heap_story.h"
#include "core/present/exports/escape.h"

#include <fmt/core.h>

#include <numeric>

namespace sleuth {
namespace {

using State = HeapStory::Cell::State;

constexpr int redZonePercent = 3;
constexpr std::size_t longestName = 12;
constexpr std::string_view redZoneLook = "background-color:#f0a8a0; color:#8c1d18";
constexpr std::string_view tableStart = R"(<table class="heap" width="100%" cellspacing="0" cellpadding="2"><tr>)";

std::string_view lookOf(State state) {
    switch (state) {
    case State::InUse:
        return "background-color:#0072b2; color:#ffffff";
    case State::Reused:
        return "background-color:#c85200; color:#ffffff";
    case State::Freed:
        return "background-color:#c9cdd3; color:#1b1d21";
    case State::Unused:
        break;
    }
    return "";
}

std::string labelOf(const HeapStory::Cell& cell) {
    const std::string name = escapeMarkup(cutText(cell.owner, longestName));
    const std::string label = cell.state == State::Freed ? "<i>free</i>" : name;
    return cell.changed ? "<b>" + label + "</b>" : label;
}

/// Half of the room is shared equally, so that a small block can still hold its name, and half by size.
std::vector<int> percentsOf(const std::vector<std::uint64_t>& places) {
    const double count = static_cast<double>(places.size());
    const double bytes = std::max(1.0, std::accumulate(places.begin(), places.end(), 0.0));
    const double room = 100 - count * (2 * redZonePercent + 1);
    std::vector<int> percents;
    percents.reserve(places.size());
    for (const std::uint64_t size : places)
        percents.push_back(static_cast<int>(room * (0.5 / count + 0.5 * static_cast<double>(size) / bytes)));
    return percents;
}

std::string placeHtml(int percent, std::string_view look, std::string_view label) {
    const std::string zone =
        fmt::format(R"(<td width="{}%" style="{}"></td>)", redZonePercent, look.empty() ? "" : redZoneLook);
    return fmt::format(R"({0}<td width="{1}%" align="center" style="{2}">{3}</td>{0}<td width="1%"></td>)", zone,
                       percent, look, label);
}

} // namespace

std::string drawHeap(const HeapStory& story) {
    if (story.steps.empty())
        return "<p><i>The heap is drawn here after a run in which the script makes an array.</i></p>";
    const std::vector<int> percents = percentsOf(story.places);
    std::string html(tableStart);
    for (std::size_t place = 0; place < percents.size(); ++place)
        html += placeHtml(percents[place], "", fmt::format("<small>{}&nbsp;bytes</small>", story.places[place]));
    html += "</tr></table>\n";
    for (const HeapStory::Step& step : story.steps) {
        html += fmt::format("<p class=\"heapstep\">Line {}: {}</p>{}", step.line, htmlSentence(step.what), tableStart);
        for (std::size_t place = 0; place < percents.size(); ++place)
            html += placeHtml(percents[place], lookOf(step.cells[place].state), labelOf(step.cells[place]));
        html += "</tr></table>\n";
    }
    return html + fmt::format(
                      "<p class=\"heapkey\"><small>The <span style=\"{}\">&nbsp;narrow strips&nbsp;</span> are "
                      "red zones: unused margins, really {} bytes or more. Blocks that last for just one line are left "
                      "out{}.</small></p>\n",
                      redZoneLook, story.smallestRedZone, story.cutShort ? ", and so are later lines" : "");
}

} // namespace sleuth

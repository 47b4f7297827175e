#include "core/hunt/view/hunt_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace sleuth {
namespace {

HuntEntry entryFor(const Hunt& hunt, const Hit& hit) {
    return {markOf(hit), fmt::format("{}: {}", hit.call.op, hit.label()),
            fmt::format("{}\n{}\nOrigin: {}\nSeen in: {}", describe(hit.call), hit.effect, hit.origin,
                        describeReach(hunt, hit)),
            hit.call.op, hit.call.dtype};
}

std::vector<HuntEntry> doubtsOf(const Hunt& hunt) {
    std::vector<HuntEntry> entries;
    for (const Cell& cell : hunt.cells) {
        const std::string title = cell.op + " in " + cell.dtype;
        for (const DoubtedCall& doubt : cell.doubts)
            entries.push_back(
                {HuntMark::Doubtful, title, describe(doubt.call) + "\n" + doubt.reason, cell.op, cell.dtype});
        if (cell.doubts.empty() && cell.state() == Cell::State::Doubtful)
            entries.push_back({HuntMark::Doubtful, title, describe(cell), cell.op, cell.dtype});
    }
    return entries;
}

std::vector<HuntEntry> untestedOf(const Hunt& hunt) {
    std::vector<HuntEntry> entries;
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (const Cell& cell : hunt.cells) {
        if (cell.state() != Cell::State::Untested)
            continue;
        if (const auto [place, isNew] = places.try_emplace({cell.op, cell.problem}, entries.size()); isNew)
            entries.push_back({HuntMark::Untested, cell.op + " in " + cell.dtype, cell.problem, cell.op, cell.dtype});
        else
            entries[place->second].title += ", " + cell.dtype;
    }
    return entries;
}

} // namespace

HuntView::HuntView(Hunt moment)
    : hunt(std::move(moment)), grid(hunt), summary(summarize(hunt)), doubts(doubtsOf(hunt)),
      untested(untestedOf(hunt)) {
    for (const Hit& hit : hunt.hits)
        hits.push_back(entryFor(hunt, hit));
    for (const LeftOut& each : hunt.leftOut)
        leftOut.push_back({.title = each.op, .text = each.reason});
}

std::string describeInFull(const Hunt& hunt, const Cell& cell) {
    std::string text =
        fmt::format("{} in {}: {}\n{}", cell.op, cell.dtype, lookOf(markOf(hunt, cell)).name, describe(cell));
    for (const Hit* hit : hitsOf(hunt, cell))
        text += fmt::format("\nHit {}: {}", hit->name, hit->origin);
    for (const DoubtedCall& doubt : cell.doubts)
        text += fmt::format("\nDoubt about {}: {}", describe(doubt.call), doubt.reason);
    return text;
}

std::vector<std::string> splitList(const std::string& typed) {
    std::string spaced = typed;
    std::ranges::replace(spaced, ',', ' ');
    std::istringstream stream(spaced);
    std::vector<std::string> words;
    for (std::string word; stream >> word;)
        words.push_back(word);
    return words;
}

} // namespace sleuth

#include "core/lessons/heap_story.h"

#include "core/base/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

using Cell = HeapStory::Cell;
using Uses = std::vector<heap::BlockUse>;

constexpr std::size_t mostPlaces = 6;
constexpr std::size_t mostSteps = 10;

int lineOf(const heap::BlockUse& use) {
    return static_cast<int>(use.site & UINT32_MAX);
}

/// Those on the script's own lines, without the blocks that one line both takes and gives back.
Uses lastingUses(const HeapReport& heap, const fs::path& script) {
    std::set<std::uint64_t> scriptNumbers;
    for (const auto& [number, file] : heap.sourceFiles)
        if (std::error_code ignored; file == script || fs::equivalent(file, script, ignored))
            scriptNumbers.insert(number);
    Uses uses;
    for (const heap::BlockUse& use : heap.blockUses) {
        if (!scriptNumbers.contains(use.site >> 32) || lineOf(use) == 0)
            continue;
        const auto earlier = std::find_if(uses.rbegin(), uses.rend(), [&](const heap::BlockUse& other) {
            return other.site != use.site || other.address == use.address;
        });
        if (use.freed && earlier != uses.rend() && earlier->site == use.site && !earlier->freed)
            uses.erase(std::next(earlier).base());
        else
            uses.push_back(use);
    }
    return uses;
}

/// The variable that a line assigns, or whose method it calls; else "line 7".
std::string ownerAt(const std::string& source, int number) {
    std::istringstream lines(source);
    std::string line;
    for (int skipped = 0; skipped < number; ++skipped)
        if (!std::getline(lines, line))
            line.clear();
    line.erase(0, line.find_first_not_of(" \t"));
    const auto end = std::ranges::find_if(
        line, [](unsigned char letter) { return letter < 0x80 && letter != '_' && !std::isalnum(letter); });
    const auto next = std::find_if(end, line.end(), [](char letter) { return letter != ' '; });
    const bool named = end != line.begin() && next != line.end() && (*next == '=' || *next == '.');
    return named ? std::string(line.begin(), end) : fmt::format("line {}", number);
}

/// Changes the cell, and says what happened.
std::string apply(const heap::BlockUse& use, const std::string& owner, std::vector<Cell>& cells, std::size_t place) {
    Cell& cell = cells[place];
    const Cell before = cell;
    if (use.freed) {
        const bool hasMoved = std::ranges::any_of(cells, [&](const Cell& other) {
            return other.changed && other.state != Cell::State::Freed && other.owner == before.owner;
        });
        cell = {Cell::State::Freed, before.owner, true};
        return fmt::format("`{}` frees its {}block", before.owner, hasMoved ? "old " : "");
    }
    const bool reused = before.state == Cell::State::Freed;
    cell = {reused ? Cell::State::Reused : Cell::State::InUse, owner, true};
    return reused ? fmt::format("`{}` gets the block that `{}` had", owner, before.owner)
                  : fmt::format("`{}` gets a new block", owner);
}

} // namespace

RunPtr reuseRunOf(const Case& found) {
    const auto run =
        std::ranges::find_if(found.runs, [](const RunPtr& each) { return each->conditions.instruments.reusesBlocks; });
    return run == found.runs.end() ? nullptr : *run;
}

HeapStory tellHeapStory(const Case& found) {
    const RunPtr run = reuseRunOf(found);
    if (!run)
        return {};
    const std::string& script = found.scenario.path;
    const auto kept = found.sources.find(script);
    return tellHeapStory(run->heap, script, kept == found.sources.end() ? readFile(script) : kept->second);
}

HeapStory tellHeapStory(const HeapReport& heap, const fs::path& script, const std::string& source) {
    HeapStory story;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> placeByExtent;
    std::vector<Cell> cells;
    for (const heap::BlockUse& use : lastingUses(heap, script)) {
        const std::pair extent{use.address, use.size};
        const bool isNewPlace = !placeByExtent.contains(extent);
        if (use.freed && isNewPlace)
            continue;
        const bool isNewStep = story.steps.empty() || story.steps.back().line != lineOf(use);
        story.cutShort = (isNewPlace && cells.size() == mostPlaces) || (isNewStep && story.steps.size() == mostSteps);
        if (story.cutShort)
            break;
        if (isNewPlace) {
            story.smallestRedZone = cells.empty() ? use.redZone : std::min(story.smallestRedZone, use.redZone);
            placeByExtent[extent] = cells.size();
            story.places.push_back(use.size);
            cells.emplace_back();
        }
        if (isNewStep) {
            story.steps.push_back({.line = lineOf(use)});
            for (Cell& cell : cells)
                cell.changed = false;
        }
        HeapStory::Step& step = story.steps.back();
        step.what += (isNewStep ? "" : "; ") + apply(use, ownerAt(source, step.line), cells, placeByExtent[extent]);
        step.cells = cells;
    }
    for (HeapStory::Step& step : story.steps)
        step.cells.resize(cells.size());
    return story;
}

} // namespace sleuth

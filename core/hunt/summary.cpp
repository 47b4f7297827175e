#include "core/hunt/summary.h"

#include "core/present/exports/escape.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace sleuth {
namespace {

std::string withSeparators(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (auto place = std::ssize(digits) - 3; place > 0; place -= 3)
        digits.insert(static_cast<std::size_t>(place), ",");
    return digits;
}

/// An operator takes about as long in one dtype as in another, and operators differ a thousandfold.
std::optional<double> estimateSecondsLeft(const std::vector<Cell>& cells) {
    std::map<std::string_view, std::vector<double>> secondsByOperator;
    double seconds = 0;
    double done = 0;
    for (const Cell& cell : cells)
        if (cell.done) {
            secondsByOperator[cell.op].push_back(cell.seconds);
            seconds += cell.seconds;
            ++done;
        }
    if (done == 0)
        return std::nullopt;
    double left = 0;
    for (const Cell& cell : cells)
        if (!cell.done) {
            const auto known = secondsByOperator.find(cell.op);
            // The latest, since the first dtype also pays for shrinking the operator's hits.
            left += known == secondsByOperator.end() ? seconds / done : known->second.back();
        }
    return left;
}

std::string missingShards(const Shards& shards) {
    std::vector<int> missing;
    for (int number = 1; number <= shards.count; ++number)
        if (!shards.numbers.contains(number))
            missing.push_back(number);
    constexpr std::size_t mostNamed = 8;
    if (missing.size() > mostNamed)
        return fmt::format("{} of the {} shards are missing", missing.size(), shards.count);
    return fmt::format("{} {} of {} {} missing", missing.size() == 1 ? "shard" : "shards", fmt::join(missing, ", "),
                       shards.count, missing.size() == 1 ? "is" : "are");
}

/// What keeps a hunt without hits from counting as one that found nothing.
std::vector<std::string> gapsIn(const Hunt& hunt, const HuntSummary& summary) {
    const auto count = [&hunt](Cell::State state) {
        return static_cast<std::uint64_t>(std::ranges::count(hunt.cells, state, &Cell::state));
    };
    std::vector<std::string> gaps;
    if (summary.cellsDone < hunt.cells.size())
        gaps.push_back(fmt::format("only {} of {} {} done", withSeparators(summary.cellsDone),
                                   describeCount(hunt.cells.size(), "operator-dtype pair"),
                                   summary.cellsDone == 1 ? "is" : "are"));
    if (hunt.shards.numbers.size() > 1 && !hunt.shards.areAll())
        gaps.push_back(missingShards(hunt.shards));
    if (const auto doubtful = count(Cell::State::Doubtful))
        gaps.push_back(describeCount(doubtful, "pair") + " had suspects that could not be confirmed");
    if (const auto untested = count(Cell::State::Untested))
        gaps.push_back(describeCount(untested, "pair") + " could not be tested in full");
    if (gaps.empty() && summary.tested == 0 && !hunt.cells.empty())
        gaps.emplace_back("there were no samples to call");
    return gaps;
}

} // namespace

std::string describeCount(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", withSeparators(count), noun, count == 1 ? "" : "s");
}

std::string_view nameOf(HuntVerdict verdict) {
    constexpr std::array names{"nothing-found", "found", "inconclusive"};
    return names.at(static_cast<std::size_t>(verdict));
}

HuntSummary summarize(const Hunt& hunt) {
    HuntSummary summary{.secondsLeft = estimateSecondsLeft(hunt.cells)};
    for (const Cell& cell : hunt.cells) {
        summary.cellsDone += cell.done;
        summary.tested += cell.tested;
        summary.refused += cell.refused;
        summary.seconds += cell.seconds;
    }
    const std::vector<std::string> gaps = gapsIn(hunt, summary);
    summary.verdict = !hunt.hits.empty() ? HuntVerdict::Found
                      : gaps.empty()     ? HuntVerdict::NothingFound
                                         : HuntVerdict::Inconclusive;
    const bool isOneShard = hunt.shards.numbers.size() == 1 && !hunt.shards.areAll();
    summary.reason = fmt::format(
        "{} in {} on torch {}{}{}{}.", hunt.hits.empty() ? "No hit" : describeCount(hunt.hits.size(), "hit"),
        describeCount(summary.tested, "call"), hunt.torchVersion,
        isOneShard ? fmt::format(", in shard {} of {}", *hunt.shards.numbers.begin(), hunt.shards.count) : "",
        gaps.empty() ? "" : "; ", fmt::join(gaps, "; "));
    return summary;
}

std::string describe(const CallName& call) {
    return fmt::format("{}{} in {}{}{}", call.op, call.arguments, call.dtype,
                       call.mode == "backward" ? ", backward" : "",
                       call.edge.empty() ? "" : ", first seen with " + call.edge);
}

std::string describe(const Cell& cell) {
    if (!cell.done)
        return "not tested yet";
    if (cell.state() == Cell::State::NoSamples)
        return "it has no samples in this dtype";
    return fmt::format("{} tested, {} refused, {}{}{}", describeCount(cell.tested, "call"), cell.refused,
                       describeCount(cell.suspects, "suspect"),
                       cell.unexamined > 0 ? fmt::format(" ({} not examined)", cell.unexamined) : "",
                       cell.problem.empty() ? "" : "; " + cell.problem);
}

std::string describeCells(const std::vector<const Cell*>& cells) {
    std::map<std::string_view, std::vector<std::string_view>> dtypesByOperator;
    for (const Cell* cell : cells)
        dtypesByOperator[cell->op].push_back(cell->dtype);
    std::vector<std::string> parts;
    parts.reserve(dtypesByOperator.size());
    constexpr std::size_t mostNamed = 4;
    for (const auto& [op, dtypes] : dtypesByOperator)
        parts.push_back(dtypes.size() > mostNamed ? fmt::format("{} ({} dtypes)", op, dtypes.size())
                                                  : fmt::format("{} ({})", op, fmt::join(dtypes, ", ")));
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string describeReach(const Hunt& hunt, const Hit& hit) {
    const std::vector<const Cell*> cells = cellsOf(hunt, hit);
    // Its own cell may not be done yet.
    return cells.empty() ? fmt::format("{} ({})", hit.call.op, hit.call.dtype) : describeCells(cells);
}

std::string describeDuration(double seconds) {
    const long whole = std::lround(seconds);
    const long minutes = (whole + 30) / 60;
    if (whole < 100)
        return fmt::format("{} s", whole);
    return minutes < 60 ? fmt::format("{} min", minutes) : fmt::format("{} h {} min", minutes / 60, minutes % 60);
}

std::string headingOf(const Hit& hit, const std::string& torchVersion) {
    std::string heading;
    for (std::string line :
         {fmt::format("{} in {}, on torch {}.", hit.call.op, hit.call.dtype, torchVersion), hit.effect}) {
        std::ranges::replace(line, '\n', ' ');
        heading += "# " + readableText(line) + "\n";
    }
    return heading;
}

} // namespace sleuth

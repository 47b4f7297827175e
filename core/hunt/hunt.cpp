#include "core/hunt/hunt.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <map>
#include <stdexcept>
#include <tuple>

namespace sleuth {
namespace {

/// 0 unless the whole text is a number.
int numberIn(std::string_view text) {
    int number = 0;
    return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

/// A script's folder comes first on its search path, so no name may be that of a module: each has a hyphen.
std::string stemFor(const Hit& hit) {
    constexpr std::size_t longestOperator = 80;
    std::string stem = hit.call.op.substr(0, longestOperator);
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return fmt::format("{}{}-{}", stem, hit.call.mode == "backward" ? "-backward" : "", hit.label());
}

} // namespace

double parseDuration(const std::string& text) {
    const std::map<std::string_view, double> units{{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    double number = 0;
    std::string_view unit = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    unit.remove_prefix(unit.starts_with(' ') ? 1 : 0);
    if (!(number > 0 && number < 1e9) || !units.contains(unit))
        throw std::invalid_argument(fmt::format("`{}` is no length of time: write one such as 90s, 20m or 2h", text));
    return number * units.at(unit);
}

Shards parseShard(const std::string& text) {
    const std::size_t slash = text.find('/');
    const int number = numberIn(std::string_view(text).substr(0, slash));
    const int count = slash == std::string::npos ? 0 : numberIn(std::string_view(text).substr(slash + 1));
    if (number < 1 || number > count || count > mostShards)
        throw std::invalid_argument(fmt::format(
            "`{}` is no shard: write I/N, with I from 1 to N and N up to {}, such as 1/4", text, mostShards));
    return {{number}, count};
}

std::string_view Hit::label() const {
    return kind == Kind::Memory ? wordsFor(cause).name : kind == Kind::Crash ? "crash" : "hang";
}

bool Hit::setLabel(std::string_view word) {
    for (const Kind eachKind : {Kind::Memory, Kind::Crash, Kind::Hang})
        for (const Cause eachCause : memoryCauses) {
            kind = eachKind;
            cause = eachCause;
            if (label() == word)
                return true;
        }
    return false;
}

Cell::State Cell::state() const {
    if (!done)
        return State::Pending;
    if (!hits.empty())
        return State::Hit;
    if (suspects > 0 || !doubts.empty())
        return State::Doubtful;
    if (!problem.empty())
        return State::Untested;
    return tested > 0 ? State::Quiet : State::NoSamples;
}

std::string_view nameOf(Cell::State state) {
    constexpr std::array names{"pending", "quiet", "hit", "doubtful", "untested", "no-samples"};
    return names.at(static_cast<std::size_t>(state));
}

const Hit* findHitLike(const Hunt& hunt, const Hit& hit) {
    const auto found = std::ranges::find_if(
        hunt.hits, [&](const Hit& known) { return known.label() == hit.label() && known.origin == hit.origin; });
    return found == hunt.hits.end() ? nullptr : &*found;
}

std::string addHit(Hunt& hunt, Hit hit) {
    if (const Hit* known = findHitLike(hunt, hit))
        return known->name;
    const std::string stem = stemFor(hit);
    hit.name = stem;
    for (int number = 2; std::ranges::count(hunt.hits, hit.name, &Hit::name) > 0; ++number)
        hit.name = fmt::format("{}-{}", stem, number);
    const auto place = std::ranges::find_if(
        hunt.hits, [&](const Hit& known) { return std::tie(hit.kind, hit.name) < std::tie(known.kind, known.name); });
    return hunt.hits.insert(place, std::move(hit))->name;
}

std::vector<const Cell*> cellsOf(const Hunt& hunt, const Hit& hit) {
    std::vector<const Cell*> cells;
    for (const Cell& cell : hunt.cells)
        if (cell.hits.contains(hit.name))
            cells.push_back(&cell);
    return cells;
}

} // namespace sleuth

#include "core/engine/factors/non_finite_scan.h"

#include "core/model/catalogue.h"
#include "core/tensor/compare.h"
#include "core/tensor/non_finite.h"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace sleuth {
namespace {

constexpr std::size_t longestQuote = 100;

/// A line for each time that a run's text or error has one of the words, in any case.
std::vector<std::string> mentionsIn(const Run& run, std::initializer_list<std::string_view> words) {
    std::vector<std::string> mentions;
    for (const std::string* text : {&run.standardOutput, &run.standardError, &run.writtenText, &run.outcome.message}) {
        std::istringstream stream(*text);
        for (std::string line; std::getline(stream, line);) {
            std::string word;
            for (const unsigned char character : line + ' ') {
                if (std::isalpha(character) != 0 || character == '_') {
                    word += static_cast<char>(std::tolower(character));
                    continue;
                }
                if (std::ranges::count(words, word) > 0)
                    mentions.push_back(line);
                word.clear();
            }
        }
    }
    return mentions;
}

/// Marks the runs that have more mentions than the one with the fewest, and returns one of that run's, if it has any.
std::string scanText(std::vector<ScannedRun>& scan, std::initializer_list<std::string_view> words) {
    std::vector<std::vector<std::string>> mentions;
    mentions.reserve(scan.size());
    for (const ScannedRun& scanned : scan)
        mentions.push_back(mentionsIn(*scanned.run, words));
    const auto fewest = *std::ranges::min_element(mentions, {}, [](const auto& lines) { return lines.size(); });
    for (std::size_t index = 0; index < scan.size(); ++index) {
        if (mentions[index].size() == fewest.size() || !scan[index].line.empty())
            continue;
        const auto isNew = [&](const std::string& line) { return std::ranges::count(fewest, line) == 0; };
        const auto line = std::ranges::find_if(mentions[index], isNew);
        scan[index].line = line == mentions[index].end() ? mentions[index][0] : *line;
    }
    return fewest.empty() ? "" : fewest[0].substr(0, longestQuote);
}

/// Those of the infinite elements that hold the same bits under every seed. A result that is nothing else is no mask.
ElementSet meantOf(ElementSet infinite, const Capture& capture, const std::vector<RunPtr>& runs) {
    if (capture.role != Role::Leftover && infinite.count() == elementCount(capture.value.shape))
        return {};
    std::size_t alike = 0;
    for (const RunPtr& run : runs) {
        if (const Capture* other = run->find(capture.name)) {
            const ValueDifference difference = compareBits(capture.value, other->value);
            infinite = difference.reshaped ? ElementSet() : infinite - difference.elements;
            ++alike;
        }
    }
    return alike > 1 ? infinite : ElementSet();
}

/// A run that gave up may have left the cause of that in a variable.
bool countsLeftovers(const Run& run) {
    return !run.outcome.finished() ||
           std::ranges::all_of(run.captures, [](const Capture& capture) { return capture.role == Role::Leftover; });
}

bool isMask(const TensorValue& value, const ElementSet& infinite) {
    return infinite.count() < elementCount(value.shape) &&
           ElementReader(value).textAt(infinite.first()).starts_with('-');
}

} // namespace

ScannedRun scanOneRun(const RunPtr& run) {
    ScannedRun scanned{run};
    if (const std::vector<std::string> lines = mentionsIn(*run, {"nan", "inf"}); !lines.empty())
        scanned.line = lines[0].substr(0, longestQuote);
    for (const Capture& capture : run->captures) {
        if (capture.repeatsEarlier || (capture.role == Role::Leftover && !countsLeftovers(*run)))
            continue;
        const NonFiniteElements found = findNonFinite(capture.value);
        const ElementSet elements = capture.labels ? found.infinite : found.nan | found.infinite;
        if (!elements.empty() && !(found.nan.empty() && isMask(capture.value, elements)))
            scanned.captures[capture.name] = elements;
    }
    return scanned;
}

NonFiniteScan scanForNonFinite(const std::vector<RunPtr>& runs) {
    NonFiniteScan scan;
    for (const RunPtr& run : runs)
        scan.bySeed.push_back({run});
    scan.lineInDoubt = scanText(scan.bySeed, {"nan", "nanj"});
    if (const std::string line = scanText(scan.bySeed, {"inf", "infj", "infinity"}); !line.empty())
        scan.meant.push_back(say("printed-inf-meant", line));

    std::map<std::string, ElementSet> meant;
    for (ScannedRun& scanned : scan.bySeed) {
        const Run& run = *scanned.run;
        const bool withLeftovers = countsLeftovers(run) || !scanned.line.empty() || !scan.lineInDoubt.empty();
        for (const Capture& capture : run.captures) {
            if (capture.repeatsEarlier || (capture.role == Role::Leftover && !withLeftovers))
                continue;
            NonFiniteElements found = findNonFinite(capture.value);
            if (capture.labels) // In a frame, a NaN that every seed has is a missing value.
                found.nan = found.nan - meantOf(found.nan, capture, runs);
            if (!found.infinite.empty() && !meant.contains(capture.name))
                meant[capture.name] = meantOf(found.infinite, capture, runs);
            const ElementSet counted =
                found.infinite.empty() ? found.nan : (found.nan | found.infinite) - meant[capture.name];
            if (!counted.empty())
                scanned.captures[capture.name] = counted;
        }
    }
    const auto mask = std::ranges::find_if(meant, [](const auto& entry) { return !entry.second.empty(); });
    if (mask != meant.end())
        scan.meant.push_back(say("captured-inf-meant", mask->first));
    return scan;
}

} // namespace sleuth

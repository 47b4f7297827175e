#include "core/compare/retest.h"

#include "core/engine/difference/words.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

namespace sleuth {
namespace {

/// Each with the newline or carriage return that ends it.
std::vector<std::string_view> piecesOf(std::string_view text) {
    std::vector<std::string_view> pieces;
    for (; !text.empty(); text.remove_prefix(pieces.back().size()))
        pieces.push_back(text.substr(0, std::min(text.find_first_of("\r\n"), text.size() - 1) + 1));
    return pieces;
}

Words wordsIn(std::string_view piece) {
    return wordsOf(piece.substr(0, piece.find_first_of("\r\n")));
}

/// Every three words in a row, but for the imports, which all scripts share.
std::set<std::array<std::string_view, 3>> phrasesOf(std::string_view source) {
    std::set<std::array<std::string_view, 3>> phrases;
    for (const std::string_view line : piecesOf(source)) {
        const Words words = wordsIn(line);
        if (std::ranges::count(words, "import") + std::ranges::count(words, "include") == 0)
            for (std::size_t last = 2; last < words.size(); ++last)
                phrases.insert({words[last - 2], words[last - 1], words[last]});
    }
    return phrases;
}

bool areUnrelated(const Case& before, const Case& after) {
    const Scenario& then = before.scenario;
    const Scenario& now = after.scenario;
    const auto earlier = before.sources.find(then.path);
    const auto later = after.sources.find(now.path);
    if (then.name == now.name || then.path == now.path || earlier == before.sources.end() ||
        later == after.sources.end() || (then.isBuiltIn() && now.isBuiltIn() && now.name.starts_with(then.name)))
        return false;
    const auto ours = phrasesOf(earlier->second);
    const auto theirs = phrasesOf(later->second);
    const auto kept = std::ranges::count_if(ours, [&](const auto& phrase) { return theirs.contains(phrase); });
    return 3 * static_cast<std::size_t>(kept) < ours.size();
}

bool isValue(std::string_view word) {
    static const std::set<std::string_view> spelled{"nan", "-nan", "inf", "-inf", "True", "False", "true", "false"};
    return word.find_first_of("0123456789") != std::string_view::npos || spelled.contains(word);
}

/// What a fix leaves of a line: its words without the values. It ends at an array, which may wrap anywhere.
struct LineKind {
    Words label;
    bool hasValues = false;

    explicit LineKind(std::string_view line) {
        std::string_view previous;
        for (const std::string_view word : wordsIn(line)) {
            const bool value = isValue(word);
            hasValues |= value;
            if (value && previous == "[" && !label.empty())
                break;
            const auto first = static_cast<unsigned char>(word.front());
            if (!value && (first >= 0x80 || std::isalpha(first) != 0))
                label.push_back(word);
            previous = word;
        }
    }

    bool operator==(const LineKind&) const = default;
};

struct NonFiniteScan {
    bool any = false;
    /// Without the rows of arrays and the frames of progress bars, whose number follows the values and the clock.
    std::size_t count = 0;
};

NonFiniteScan sightingsOf(const LineKind& kind, const Run& run, bool inWrittenFile) {
    NonFiniteScan seen;
    for (const std::string_view text :
         inWrittenFile ? Words{run.writtenText} : Words{run.standardOutput, run.standardError}) {
        for (const std::string_view piece : piecesOf(text)) {
            if (LineKind(piece) != kind)
                continue;
            seen.any = true;
            const bool isRow = piece.starts_with(' ') || (inWrittenFile && piece.find("  ") != std::string_view::npos);
            seen.count += isRow || piece.ends_with('\r') ? 0 : 1;
        }
    }
    return seen;
}

bool couldStillWrite(const LineKind& kind, const Case& found) {
    return !kind.label.empty() && std::ranges::any_of(found.sources, [&](const auto& source) {
        return std::ranges::all_of(
            kind.label, [&](std::string_view word) { return source.second.find(word) != std::string::npos; });
    });
}

} // namespace

std::string doubtAboutScenario(const Case& before, const Case& after) {
    if (before.scenario.arguments != after.scenario.arguments)
        return "the later case ran with other arguments";
    return areUnrelated(before, after) ? "the later case ran a program that has little in common with this one" : "";
}

std::string doubtAboutText(const RunFinding& finding, const Case& before, const Case& after) {
    for (const std::string* line : {&finding.referenceText, &finding.variedText}) {
        if (line->empty() || before.runs.empty())
            continue;
        const LineKind kind(*line);
        const NonFiniteScan then = sightingsOf(kind, *before.runs.front(), finding.in == RunFinding::In::WrittenFile);
        const NonFiniteScan now = sightingsOf(kind, *after.runs.front(), finding.in == RunFinding::In::WrittenFile);
        if (now.any && now.count >= then.count)
            return "";
        // A complaint or a traceback comes only with the fault, so a cure leaves no line in its place.
        const RunPtr& varied = finding.example.varied;
        if (finding.referenceText.empty() && !then.any &&
            (couldStillWrite(kind, after) || (varied && !varied->outcome.finished())))
            return "";
    }
    return "your script no longer writes the line that differed";
}

} // namespace sleuth

#include "core/engine/difference/text.h"

#include "core/engine/difference/rounding.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace sleuth {
namespace {

bool isThreadCount(std::string_view line, std::string_view word) {
    const bool speaksOfThreads =
        line.find("hread") != std::string_view::npos || line.find("THREAD") != std::string_view::npos;
    return speaksOfThreads && word.size() <= 3 && numberIn(word);
}

/// Where a run has its Python objects, heap, libraries and stacks.
bool isAddress(std::uint64_t number) {
    return number >= 0x3000'0000'0000 && number < std::uint64_t{1} << 48;
}

/// Such as "ThreadPoolExecutor-0_3". Which of a pool's workers gets a task is up to chance.
bool namesAWorker(std::string_view word) {
    constexpr std::array kinds{"ThreadPoolExecutor-", "Thread-", "PoolWorker-", "Process-"};
    const std::string_view kind = word.substr(0, word.find_last_not_of("0123456789_") + 1);
    return kind != word && std::ranges::any_of(kinds, [&](const char* each) { return kind.ends_with(each); });
}

/// With `?` for each process id of the run, each address, and a worker's name.
std::string withoutIdentities(const Words& words, std::size_t index, const Run& run) {
    std::string_view rest = words[index];
    if (index > 0 && words[index - 1] == "at" && rest.starts_with("0x")) // "<Model object at 0x1c40>"
        return "?";
    if (namesAWorker(rest))
        return "?";
    std::string kept;
    while (!rest.empty()) {
        const bool isHex = rest.starts_with("0x");
        std::uint64_t number = 0;
        const char* end = std::from_chars(rest.begin() + (isHex ? 2 : 0), rest.end(), number, isHex ? 16 : 10).ptr;
        const auto length = std::max<std::size_t>(1, static_cast<std::size_t>(end - rest.begin()));
        const bool isFraction = kept.ends_with('.') && kept.size() > 1 && numberIn(kept);
        const bool isProcess = number <= INT32_MAX && run.processIds.contains(static_cast<int>(number));
        kept += !isFraction && (isAddress(number) || isProcess) ? "?" : rest.substr(0, length);
        rest.remove_prefix(length);
    }
    return kept;
}

/// A line, with what may differ in it blanked.
class Line {
public:
    Line(std::string_view text, const Run& run, const TextRules& rules)
        : text_(text), words_(wordsOf(text)), kind_(kindOf(words_)), run_(&run), rules_(&rules) {}

    [[nodiscard]] bool isMaskedWhole() const {
        return std::ranges::any_of(rules_->masks, [this](const TextMask* mask) { return mask->coversLine(kind_); });
    }

    [[nodiscard]] const std::string& kind() const { return kind_; }

    [[nodiscard]] bool hasUnpinnedDuration() const {
        for (std::size_t index = 0; index < words_.size(); ++index)
            if (isUnpinnedDuration(index))
                return true;
        return false;
    }

    /// Equal for lines that match.
    [[nodiscard]] std::string sortKey() const {
        std::string key;
        for (std::size_t index = 0; index < words_.size(); ++index)
            key.append(isMasked(index) || isRounded(index) ? "?" : withoutShownReasons(index)).append(" ");
        return key;
    }

    /// Notes this line in `maskedLine` if only a reason that it shows makes it match.
    [[nodiscard]] bool matches(const Line& other, std::string& maskedLine) const {
        if (words_.size() != other.words_.size())
            return false;
        bool showsReason = false;
        for (std::size_t index = 0; index < words_.size(); ++index) {
            if (words_[index] == other.words_[index] || (isMasked(index) && other.isMasked(index)) ||
                (isRounded(index) && isWithinRounding(words_[index], other.words_[index], roundingMargin)))
                continue;
            if (withoutShownReasons(index) != other.withoutShownReasons(index))
                return false;
            showsReason = true;
        }
        if (showsReason && maskedLine.empty())
            maskedLine = text_;
        return true;
    }

private:
    [[nodiscard]] bool isIn(const TextMask* mask, std::size_t index) const {
        return mask != nullptr && mask->covers(kind_, index, words_[index]);
    }

    [[nodiscard]] bool isRounded(std::size_t index) const { return isIn(rules_->rounded, index); }

    [[nodiscard]] bool isMasked(std::size_t index) const {
        return (rules_->threadCounts && isThreadCount(text_, words_[index])) ||
               std::ranges::any_of(rules_->masks, [&](const TextMask* mask) { return isIn(mask, index); });
    }

    /// Garbage is seldom a time that fits into the run, even counted on each of many cores.
    [[nodiscard]] bool isUnpinnedDuration(std::size_t index) const {
        const std::optional<double> seconds = durationAt(words_, index);
        return seconds && *seconds >= 0 && *seconds <= 4 * run_->seconds + 0.1 && !isIn(rules_->pinnedTimings, index);
    }

    /// As a profiler's table has them.
    [[nodiscard]] bool isShareOfADuration(std::size_t index) const {
        return index + 2 < words_.size() && words_[index + 1] == "%" && isUnpinnedDuration(index + 2);
    }

    [[nodiscard]] std::string withoutShownReasons(std::size_t index) const {
        const bool isItsUnit = index > 0 && isWordOfTime(words_[index]) && isUnpinnedDuration(index - 1);
        return hasTimeOfDay(words_[index]) || isUnpinnedDuration(index) || isItsUnit || isShareOfADuration(index)
                   ? "?"
                   : withoutIdentities(words_, index, *run_);
    }

    std::string_view text_;
    Words words_;
    std::string kind_;
    const Run* run_;
    const TextRules* rules_;
};

struct Side {
    const Run& run;
    std::vector<std::string_view> lines;

    Side(RunText text, const TextRules& rules) : run(text.run), lines(linesOf(text.text)) {
        if (std::ranges::any_of(rules.masks, &TextMask::coversLines))
            std::erase_if(lines, [&](std::string_view line) { return Line(line, run, rules).isMaskedWhole(); });
    }
};

std::optional<TextChange> firstChange(const Side& ours, const Side& theirs, const TextRules& rules,
                                      std::string& maskedLine) {
    const std::size_t shared = std::min(ours.lines.size(), theirs.lines.size());
    for (std::size_t line = 0; line < shared; ++line)
        if (ours.lines[line] != theirs.lines[line] &&
            !Line(ours.lines[line], ours.run, rules).matches(Line(theirs.lines[line], theirs.run, rules), maskedLine))
            return TextChange{std::string(ours.lines[line]), std::string(theirs.lines[line])};
    if (rules.cutShort || ours.lines.size() == theirs.lines.size())
        return std::nullopt;
    return ours.lines.size() > shared ? TextChange{std::string(ours.lines[shared]), ""}
                                      : TextChange{"", std::string(theirs.lines[shared])};
}

/// Leaves in each, in their order, the lines that match none of the other's.
void dropMatchingLines(Side& ours, Side& theirs, const TextRules& rules, std::string& maskedLine) {
    std::multimap<std::string, std::size_t> unmatched;
    for (std::size_t line = 0; line < theirs.lines.size(); ++line)
        unmatched.emplace(Line(theirs.lines[line], theirs.run, rules).sortKey(), line);
    std::erase_if(ours.lines, [&](std::string_view text) {
        const Line line(text, ours.run, rules);
        const auto [begin, end] = unmatched.equal_range(line.sortKey());
        const auto match = std::find_if(begin, end, [&](const auto& entry) {
            return line.matches(Line(theirs.lines[entry.second], theirs.run, rules), maskedLine);
        });
        if (match == end)
            return false;
        unmatched.erase(match);
        return true;
    });
    std::map<std::size_t, std::string_view> left;
    for (const auto& [key, line] : unmatched)
        left[line] = theirs.lines[line];
    theirs.lines.clear();
    for (const auto& [line, text] : left)
        theirs.lines.push_back(text);
}

/// A pool tells its progress as often as its timing has it. Takes the lines that are left without a match.
void dropExtraProgress(Side& side, const Side& other, const TextRules& rules, std::string& maskedLine) {
    std::set<std::string> theirKinds;
    for (const std::string_view text : other.lines)
        theirKinds.insert(kindOf(wordsOf(text)));
    std::erase_if(side.lines, [&](std::string_view text) {
        const Line line(text, side.run, rules);
        const bool isProgress = line.hasUnpinnedDuration() && !theirKinds.contains(line.kind());
        if (isProgress && maskedLine.empty())
            maskedLine = text;
        return isProgress;
    });
}

} // namespace

TextDifference compareText(RunText reference, RunText varied, const TextRules& rules) {
    TextDifference difference;
    if (reference.text == varied.text)
        return difference;
    Side ours(reference, rules);
    Side theirs(varied, rules);
    difference.change = firstChange(ours, theirs, rules, difference.maskedLine);
    if (difference.change && rules.anyOrder) {
        dropMatchingLines(ours, theirs, rules, difference.maskedLine);
        if (reference.run.uses.contains(Cause::Scheduling)) {
            dropExtraProgress(ours, theirs, rules, difference.maskedLine);
            dropExtraProgress(theirs, ours, rules, difference.maskedLine);
        }
        difference.change = firstChange(ours, theirs, rules, difference.maskedLine);
        difference.isReordered = !difference.change;
    }
    if (!difference.change && !difference.isReordered && rules.comparesRedraws) {
        ours.lines = overwrittenIn(reference.text);
        theirs.lines = overwrittenIn(varied.text);
        if (ours.lines.size() == theirs.lines.size())
            difference.change = firstChange(ours, theirs, rules, difference.maskedLine);
    }
    return difference;
}

} // namespace sleuth

#include "core/engine/difference/text_mask.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace sleuth {
namespace {

bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

bool hasDigit(std::string_view word) {
    return std::ranges::any_of(word, isDigit);
}

bool continuesWord(std::string_view line, std::size_t at) {
    const auto character = static_cast<unsigned char>(line[at]);
    if (character == ':') // A time of day is one word, so that it stays masked when the minute turns.
        return at > 0 && at + 1 < line.size() && isDigit(line[at - 1]) && isDigit(line[at + 1]);
    return character >= 0x80 || std::isalnum(character) != 0 ||
           std::string_view("._+-").find(line[at]) != std::string_view::npos;
}

/// As a terminal would leave them: a carriage return starts its line anew.
std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        line = line.substr(0, line.find_last_not_of('\r') + 1);
        lines.push_back(line.substr(line.find_last_of('\r') + 1));
    }
    return lines;
}

std::vector<std::string_view> overwrittenIn(std::string_view text) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; (end = text.find('\r', end)) != std::string_view::npos; ++end) {
        const std::size_t begin = end == 0 ? 0 : text.find_last_of("\r\n", end - 1) + 1;
        if (end > begin && end + 1 < text.size() && text[end + 1] != '\n')
            pieces.push_back(text.substr(begin, end - begin));
    }
    return pieces;
}

bool isThreadCount(std::string_view line, std::string_view word) {
    const bool speaksOfThreads =
        line.find("hread") != std::string_view::npos || line.find("THREAD") != std::string_view::npos;
    return speaksOfThreads && word.size() <= 3 && std::ranges::all_of(word, isDigit);
}

bool isFraction(std::string_view word) {
    return word.find('.') != std::string_view::npos && hasDigit(word) &&
           word.find_first_not_of("0123456789.+-e") == std::string_view::npos;
}

/// An hour's jump makes a duration grow, a rate shrink, and a clock's reading move on.
bool followsJump(std::string_view before, std::string_view after) {
    double from = 0;
    double to = 0;
    std::from_chars(before.begin(), before.end(), from);
    std::from_chars(after.begin(), after.end(), to);
    return to > from + 1000 || (from >= 0 && to > 100 * from) || (to >= 0 && from > 100 * to);
}

std::string kindOf(std::string_view line) {
    std::string kind;
    for (const std::string_view word : wordsOf(line))
        kind.append(hasDigit(word) ? "#" : word).append(" ");
    return kind;
}

std::vector<std::string_view> sorted(std::vector<std::string_view> lines) {
    std::ranges::sort(lines);
    return lines;
}

/// Python's default repr, as in "<Model object at 0x7f...>".
bool isObjectAddress(const std::vector<std::string_view>& words, std::size_t index) {
    return index > 0 && words[index - 1] == "at" && words[index].starts_with("0x");
}

} // namespace

bool haveSameLines(std::string_view one, std::string_view other) {
    return sorted(linesOf(one)) == sorted(linesOf(other));
}

std::vector<std::string_view> wordsOf(std::string_view line) {
    std::vector<std::string_view> words;
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end) {
        end = begin + 1;
        while (continuesWord(line, begin) && end < line.size() && continuesWord(line, end))
            ++end;
        if (line[begin] != ' ' && line[begin] != '\t')
            words.push_back(line.substr(begin, end - begin));
    }
    return words;
}

TextMask::TextMask(std::string_view baseline, const std::vector<std::string_view>& repeats,
                   const std::vector<std::string_view>& retimed) {
    for (const std::string_view repeat : repeats)
        if (repeat != baseline)
            learnUnsteadyLines(baseline, repeat);
    if (retimed.size() > 1)
        learnWords(baseline, retimed[0], retimed[1]);
    timingsByLine_ = wordsByLine_;
    if (!timingsByLine_.empty()) { // A word may also differ between those two runs by itself.
        const auto ours = steadyLines(baseline);
        const auto theirs = steadyLines(retimed[0]);
        for (auto& [line, mask] : timingsByLine_) {
            const auto before = wordsOf(ours[line]);
            const auto after = wordsOf(theirs[line]);
            std::erase_if(mask.single, [&](std::size_t word) {
                return before.size() == after.size() && !followsJump(before[word], after[word]);
            });
        }
    }
    for (const std::string_view repeat : repeats) {
        if (repeat != baseline)
            learnWords(baseline, baseline, repeat);
        overwrittenIsSteady_ &= overwrittenIn(repeat) == overwrittenIn(baseline);
    }
    overwrittenIsSteady_ &= retimed.size() < 2 || overwrittenIn(retimed[0]) == overwrittenIn(retimed[1]);
    if (!wordsByLine_.empty())
        maskLuckyWords(baseline);
}

/// Where nearly all of many like numbers vary, the few that did not were merely lucky.
void TextMask::maskLuckyWords(std::string_view baseline) {
    const auto nearlyAll = [](std::size_t masked, std::size_t total) { return total >= 8 && 4 * masked > 3 * total; };
    const auto lines = steadyLines(baseline);
    std::map<std::string, std::vector<std::size_t>> linesByKind;
    for (std::size_t line = 0; line < lines.size(); ++line)
        linesByKind[kindOf(lines[line])].push_back(line);
    for (const auto& [kind, alike] : linesByKind) {
        std::map<std::size_t, std::size_t> maskedByWord;
        for (const std::size_t line : alike)
            for (const std::size_t word : maskOf(line).single)
                ++maskedByWord[word];
        const auto numbers = static_cast<std::size_t>(std::ranges::count(kind, '#'));
        for (const std::size_t line : alike) {
            if (nearlyAll(maskOf(line).single.size(), numbers))
                wordsByLine_[line].allFrom = 0;
            for (const auto& [word, masked] : maskedByWord)
                if (nearlyAll(masked, alike.size()))
                    wordsByLine_[line].single.insert(word);
        }
    }
}

void TextMask::learnUnsteadyLines(std::string_view baseline, std::string_view repeat) {
    const auto ours = linesOf(baseline);
    const auto theirs = linesOf(repeat);
    if (ours.size() == theirs.size()) {
        if (ours != theirs && sorted(ours) == sorted(theirs)) {
            orderVaries_ = true;
            example_ = *std::ranges::mismatch(ours, theirs).in1;
        }
        return;
    }
    std::map<std::string, int> surplus;
    for (const std::string_view line : ours)
        ++surplus[kindOf(line)];
    for (const std::string_view line : theirs)
        --surplus[kindOf(line)];
    for (const auto* lines : {&theirs, &ours}) {
        for (const std::string_view line : *lines) {
            if (std::string kind = kindOf(line); surplus[kind] != 0) {
                unsteadyKinds_.insert(std::move(kind));
                example_ = line;
            }
        }
    }
}

void TextMask::learnWords(std::string_view baseline, std::string_view first, std::string_view second) {
    const auto lines = steadyLines(baseline);
    const auto ours = steadyLines(first);
    const auto theirs = steadyLines(second);
    if (ours.size() != lines.size() || theirs.size() != lines.size())
        return;
    for (std::size_t line = 0; line < lines.size(); ++line) {
        if (ours[line] == theirs[line])
            continue;
        const auto ourWords = wordsOf(ours[line]);
        const auto theirWords = wordsOf(theirs[line]);
        MaskedWords& mask = wordsByLine_[line];
        if (ourWords.size() != theirWords.size()) {
            const auto shared = std::ranges::mismatch(ourWords, theirWords).in1 - ourWords.begin();
            mask.allFrom = std::min(mask.allFrom, static_cast<std::size_t>(shared));
        } else {
            for (std::size_t word = 0; word < ourWords.size(); ++word)
                if (ourWords[word] != theirWords[word])
                    mask.single.insert(word);
        }
        if (!example_)
            example_ = lines[line];
    }
}

std::vector<std::string_view> TextMask::steadyLines(std::string_view text) const {
    auto lines = linesOf(text);
    if (!unsteadyKinds_.empty())
        std::erase_if(lines, [this](std::string_view line) { return unsteadyKinds_.contains(kindOf(line)); });
    return orderVaries_ ? sorted(std::move(lines)) : lines;
}

const TextMask::MaskedWords& TextMask::maskOf(std::size_t line) const {
    static const MaskedWords none;
    const auto found = wordsByLine_.find(line);
    return found == wordsByLine_.end() ? none : found->second;
}

std::optional<TextChange> TextMask::compare(std::string_view reference, std::string_view varied,
                                            Leniency leniency) const {
    if (reference == varied)
        return std::nullopt;
    const auto ours = steadyLines(reference);
    const auto theirs = steadyLines(varied);
    const std::size_t shared = std::min(ours.size(), theirs.size());
    for (std::size_t line = 0; line < shared; ++line) {
        if (ours[line] == theirs[line])
            continue;
        const auto ourWords = wordsOf(ours[line]);
        const auto theirWords = wordsOf(theirs[line]);
        for (std::size_t word = 0; word < std::max(ourWords.size(), theirWords.size()); ++word) {
            const bool inBoth = word < std::min(ourWords.size(), theirWords.size());
            const bool same = inBoth && (ourWords[word] == theirWords[word] || isObjectAddress(ourWords, word) ||
                                         (leniency.threadCounts && isThreadCount(ours[line], ourWords[word]) &&
                                          isThreadCount(theirs[line], theirWords[word])));
            if (!same && !maskOf(line).covers(word))
                return TextChange{std::string(ours[line]), std::string(theirs[line])};
        }
    }
    const auto ourOverwritten = overwrittenIn(reference);
    const auto theirOverwritten = overwrittenIn(varied);
    if (overwrittenIsSteady_ && ourOverwritten.size() == theirOverwritten.size() &&
        ourOverwritten != theirOverwritten) {
        const auto [left, right] = std::ranges::mismatch(ourOverwritten, theirOverwritten);
        return TextChange{std::string(*left), std::string(*right)};
    }
    if (leniency.cutShort || ours.size() == theirs.size())
        return std::nullopt;
    return ours.size() > shared ? TextChange{std::string(ours[shared]), ""}
                                : TextChange{"", std::string(theirs[shared])};
}

TextMask::Numbers TextMask::numbersIn(std::string_view baseline) const {
    Numbers numbers;
    const auto lines = steadyLines(baseline);
    for (std::size_t line = 0; line < lines.size(); ++line) {
        const auto words = wordsOf(lines[line]);
        const auto timings = timingsByLine_.find(line);
        for (std::size_t word = 0; word < words.size(); ++word) {
            const bool masked = maskOf(line).covers(word);
            const bool isTiming = timings != timingsByLine_.end() && timings->second.covers(word);
            numbers.someCompared |= hasDigit(words[word]) && !masked;
            numbers.unexplainedMasked |= isFraction(words[word]) && masked && !isTiming;
        }
    }
    return numbers;
}

} // namespace sleuth

#include "core/engine/difference/text_mask.h"

#include <algorithm>

namespace sleuth {
namespace {

std::map<std::string, std::vector<Words>> linesByKind(std::string_view text) {
    std::map<std::string, std::vector<Words>> lines;
    for (const std::string_view line : linesOf(text)) {
        Words words = wordsOf(line);
        std::string kind = kindOf(words);
        lines[std::move(kind)].push_back(std::move(words));
    }
    return lines;
}

Words columnOf(const std::vector<Words>& lines, std::size_t count, std::size_t index) {
    Words column(count);
    std::transform(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(count), column.begin(),
                   [&](const Words& words) { return words[index]; });
    return column;
}

/// Those that `other` lacks, in their order.
Words wordsOnlyIn(Words own, const Words& other) {
    std::multiset<std::string_view> unmatched(other.begin(), other.end());
    std::erase_if(own, [&](std::string_view word) { return !unmatched.extract(word).empty(); });
    return own;
}

} // namespace

void TextMask::learn(std::string_view first, std::string_view second, const Lesson& lesson) {
    if (first == second)
        return;
    auto ours = linesByKind(first);
    auto theirs = linesByKind(second);
    for (const auto& entry : theirs)
        ours.try_emplace(entry.first);
    for (const auto& [kind, ourLines] : ours) {
        const std::vector<Words>& theirLines = theirs[kind];
        const bool hasMore = theirLines.size() > ourLines.size();
        if (ourLines.size() != theirLines.size() && lesson.takesLines((hasMore ? theirLines : ourLines)[0], hasMore))
            kinds_.insert(kind);
        const std::size_t count = std::min(ourLines.size(), theirLines.size());
        for (std::size_t index = 0; count > 0 && index < ourLines[0].size(); ++index) {
            const Words before = columnOf(ourLines, count, index);
            const Words after = columnOf(theirLines, count, index);
            if (before == after)
                continue;
            const Words gone = wordsOnlyIn(before, after);
            const Words come = wordsOnlyIn(after, before);
            Words taken;
            for (std::size_t pair = 0; pair < gone.size(); ++pair)
                if (lesson.takesWords(gone[pair], come[pair]))
                    taken.push_back(gone[pair]);
            if (taken.empty())
                continue;
            const auto [place, isNew] = places_[kind].try_emplace(index);
            if (isNew && lesson.keepsSteadyWords)
                for (const std::string_view word : before)
                    place->second.emplace(word);
            for (const std::string_view word : taken)
                place->second.erase(std::string(word));
        }
    }
}

bool TextMask::covers(const std::string& kind, std::size_t index, std::string_view word) const {
    const auto line = places_.find(kind);
    return line != places_.end() && line->second.contains(index) && !line->second.at(index).contains(word);
}

TextMask::Reach TextMask::reachIn(std::string_view text) const {
    Reach reach;
    for (const std::string_view line : linesOf(text)) {
        const Words words = wordsOf(line);
        const std::string kind = kindOf(words);
        for (std::size_t index = 0; index < words.size(); ++index) {
            const bool isCovered = covers(kind, index, words[index]);
            if (isCovered && reach.line.empty())
                reach.line = line;
            reach.leavesANumber |= !isCovered && numberIn(words[index]);
        }
        if (reach.leavesANumber && (empty() || !reach.line.empty()))
            break;
    }
    return reach;
}

} // namespace sleuth

#include "core/tensor/element_set.h"

#include <algorithm>
#include <bit>

namespace sleuth {
namespace {

constexpr std::uint64_t wordBits = ElementSet::wordBits;
constexpr std::uint64_t allBits = ~std::uint64_t{0};

std::uint64_t bitsFrom(std::uint64_t index) {
    return allBits << (index % wordBits);
}

} // namespace

ElementSet::Ranges::Ranges(const ElementSet& set, std::uint64_t from)
    : set_(&set), stretch_(std::max<std::size_t>(set.stretchesUpTo(from), 1) - 1), range_{from, from} {
    ++*this;
}

std::optional<std::uint64_t> ElementSet::Ranges::seek(std::uint64_t from, bool member) {
    const std::vector<Stretch>& stretches = set_->stretches_;
    for (; stretch_ < stretches.size(); ++stretch_) {
        const std::uint64_t bits = member ? stretches[stretch_].bits : ~stretches[stretch_].bits;
        if (bits == 0)
            continue;
        from = std::max(from, stretches[stretch_].word * wordBits);
        const std::uint64_t ahead = bits & bitsFrom(from);
        const std::uint64_t word = from / wordBits + (ahead == 0 ? 1 : 0);
        if (stretch_ + 1 == stretches.size() || word < stretches[stretch_ + 1].word)
            return word * wordBits + static_cast<std::uint64_t>(std::countr_zero(ahead == 0 ? bits : ahead));
    }
    return std::nullopt;
}

ElementSet::Ranges& ElementSet::Ranges::operator++() {
    const std::optional<std::uint64_t> begin = seek(range_.end, true);
    range_ = begin ? Range{*begin, seek(*begin, false).value_or(*begin)} : Range{};
    return *this;
}

ElementSet::ElementSet(std::initializer_list<Range> sortedRanges) {
    for (const Range range : sortedRanges)
        append(range);
}

void ElementSet::continueWith(Stretch stretch) {
    if (!empty() && stretches_.back().word == stretch.word)
        stretches_.pop_back();
    if (stretch.bits != (empty() ? 0 : stretches_.back().bits))
        stretches_.push_back(stretch);
}

void ElementSet::appendWords(std::uint64_t begin, std::uint64_t end, std::uint64_t bits) {
    if (bits == 0 || begin >= end)
        return;
    if (!empty() && begin < stretches_.back().word) {
        stretches_.pop_back();
        continueWith({begin, stretches_.back().bits | bits});
        ++begin;
    }
    continueWith({begin, bits});
    continueWith({end, 0});
}

void ElementSet::append(Range range) {
    if (!empty() && range.begin / wordBits < stretches_.back().word) {
        const std::uint64_t lastBits = stretches_[stretches_.size() - 2].bits;
        const auto unusedBits = static_cast<std::uint64_t>(std::countl_zero(lastBits));
        range.begin = std::max(range.begin, stretches_.back().word * wordBits - unusedBits);
    }
    if (range.begin >= range.end)
        return;
    const std::uint64_t firstWord = range.begin / wordBits;
    const std::uint64_t endWord = range.end / wordBits;
    if (firstWord == endWord)
        return appendWord(firstWord, bitsFrom(range.begin) & ~bitsFrom(range.end));
    appendWord(firstWord, bitsFrom(range.begin));
    appendWords(firstWord + 1, endWord, allBits);
    appendWord(endWord, ~bitsFrom(range.end));
}

void ElementSet::append(const ElementSet& later) {
    for (const Stretch stretch : later.stretches_)
        continueWith(stretch);
}

std::size_t ElementSet::stretchesUpTo(std::uint64_t index) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(stretches_, index / wordBits, {}, &Stretch::word) -
                                    stretches_.begin());
}

bool ElementSet::contains(std::uint64_t index) const {
    const std::size_t upTo = stretchesUpTo(index);
    return upTo > 0 && (stretches_[upTo - 1].bits >> (index % wordBits) & 1) != 0;
}

std::optional<std::uint64_t> ElementSet::next(std::uint64_t index) const {
    const Ranges rest = ranges(index);
    return rest == std::default_sentinel ? std::nullopt : std::optional((*rest).begin);
}

std::optional<std::uint64_t> ElementSet::previous(std::uint64_t index) const {
    while (index > 0) {
        const std::uint64_t last = index - 1;
        const std::size_t upTo = stretchesUpTo(last);
        if (upTo == 0)
            break;
        const Stretch stretch = stretches_[upTo - 1];
        if (const std::uint64_t behind = stretch.bits << (wordBits - 1 - last % wordBits); behind != 0)
            return last - static_cast<std::uint64_t>(std::countl_zero(behind));
        index = (stretch.bits == 0 ? stretch.word : last / wordBits) * wordBits;
    }
    return std::nullopt;
}

std::uint64_t ElementSet::count() const {
    std::uint64_t total = 0;
    for (std::size_t index = 1; index < stretches_.size(); ++index)
        total += static_cast<std::uint64_t>(std::popcount(stretches_[index - 1].bits)) *
                 (stretches_[index].word - stretches_[index - 1].word);
    return total;
}

template <typename Operation>
ElementSet ElementSet::combine(const ElementSet& other, Operation operation) const {
    ElementSet result;
    auto ours = stretches_.begin();
    auto theirs = other.stretches_.begin();
    std::uint64_t ourBits = 0;
    std::uint64_t theirBits = 0;
    while (ours != stretches_.end() || theirs != other.stretches_.end()) {
        const std::uint64_t ourWord = ours == stretches_.end() ? allBits : ours->word;
        const std::uint64_t theirWord = theirs == other.stretches_.end() ? allBits : theirs->word;
        if (ourWord <= theirWord)
            ourBits = ours++->bits;
        if (theirWord <= ourWord)
            theirBits = theirs++->bits;
        result.continueWith({std::min(ourWord, theirWord), operation(ourBits, theirBits)});
    }
    return result;
}

ElementSet ElementSet::operator|(const ElementSet& other) const {
    return combine(other, [](std::uint64_t ours, std::uint64_t theirs) { return ours | theirs; });
}

ElementSet ElementSet::operator-(const ElementSet& other) const {
    return combine(other, [](std::uint64_t ours, std::uint64_t theirs) { return ours & ~theirs; });
}

ElementSet ElementSet::operator&(const ElementSet& other) const {
    return combine(other, [](std::uint64_t ours, std::uint64_t theirs) { return ours & theirs; });
}

} // namespace sleuth

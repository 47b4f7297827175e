#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <vector>

namespace sleuth {

/// Row-major element indices below 2^63. A run-length coded bitmap: a long range takes a few words, and the worst
/// pattern two bits for each element of the tensor.
class ElementSet {
public:
    /// Half-open.
    struct Range {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;

        bool operator==(const Range&) const = default;
    };

    /// The sorted ranges, which do not touch, from some index on. It must not outlive its set.
    class Ranges {
    public:
        [[nodiscard]] Ranges begin() const { return *this; }
        [[nodiscard]] static std::default_sentinel_t end() { return {}; }
        [[nodiscard]] Range operator*() const { return range_; }
        Ranges& operator++();
        bool operator==(std::default_sentinel_t) const { return range_.begin == range_.end; }

    private:
        friend class ElementSet;
        Ranges(const ElementSet& set, std::uint64_t from);
        std::optional<std::uint64_t> seek(std::uint64_t from, bool member);

        const ElementSet* set_;
        std::size_t stretch_;
        Range range_;
    };

    static constexpr std::uint64_t wordBits = 64;

    ElementSet() = default;
    ElementSet(std::initializer_list<Range> sortedRanges);

    /// Requires that no range added so far begins after `range` does.
    void append(Range range);
    void append(std::uint64_t index) { append({index, index + 1}); }
    /// Adds element `word * wordBits + n` for each set bit n. Requires that none lies in a later word.
    void appendWord(std::uint64_t word, std::uint64_t bits) { appendWords(word, word + 1, bits); }
    /// Requires that all of `later` lies in later words.
    void append(const ElementSet& later);

    [[nodiscard]] Ranges ranges(std::uint64_t from = 0) const { return {*this, from}; }
    [[nodiscard]] bool empty() const { return stretches_.empty(); }
    /// Requires that there is one.
    [[nodiscard]] std::uint64_t first() const { return next(0).value_or(0); }
    /// The first at or after `index`, and the last before it.
    [[nodiscard]] std::optional<std::uint64_t> next(std::uint64_t index) const;
    [[nodiscard]] std::optional<std::uint64_t> previous(std::uint64_t index) const;
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] bool contains(std::uint64_t index) const;
    [[nodiscard]] bool intersects(Range range) const { return next(range.begin).value_or(range.end) < range.end; }

    [[nodiscard]] ElementSet operator|(const ElementSet& other) const;
    [[nodiscard]] ElementSet operator-(const ElementSet& other) const;
    [[nodiscard]] ElementSet operator&(const ElementSet& other) const;
    bool operator==(const ElementSet&) const = default;

private:
    /// Every word from this one up to the next stretch's holds `bits`.
    struct Stretch {
        std::uint64_t word = 0;
        std::uint64_t bits = 0;

        bool operator==(const Stretch&) const = default;
    };

    void appendWords(std::uint64_t begin, std::uint64_t end, std::uint64_t bits);
    void continueWith(Stretch stretch);
    /// How many stretches begin at or before the word of `index`.
    [[nodiscard]] std::size_t stretchesUpTo(std::uint64_t index) const;
    template <typename Operation>
    [[nodiscard]] ElementSet combine(const ElementSet& other, Operation operation) const;

    /// Neighbours differ in their bits. The first has some and the last has none.
    std::vector<Stretch> stretches_;
};

} // namespace sleuth

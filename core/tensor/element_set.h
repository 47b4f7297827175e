#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace sleuth {

/// Row-major element indices, kept as sorted half-open ranges that do not touch.
class ElementSet {
public:
    struct Range {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;

        bool operator==(const Range&) const = default;
    };

    ElementSet() = default;
    ElementSet(std::initializer_list<Range> sortedRanges);

    /// Requires that no range added so far begins after `range` does.
    void append(Range range);
    void append(std::uint64_t index) { append({index, index + 1}); }

    [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] bool contains(std::uint64_t index) const { return intersects({index, index + 1}); }
    [[nodiscard]] bool intersects(Range range) const;

    [[nodiscard]] ElementSet operator|(const ElementSet& other) const;
    [[nodiscard]] ElementSet operator-(const ElementSet& other) const;
    [[nodiscard]] ElementSet operator&(const ElementSet& other) const { return *this - (*this - other); }
    bool operator==(const ElementSet&) const = default;

private:
    std::vector<Range> ranges_;
};

} // namespace sleuth

#include "core/tensor/element_set.h"

#include <algorithm>

namespace sleuth {

ElementSet::ElementSet(std::initializer_list<Range> sortedRanges) {
    for (const Range range : sortedRanges)
        append(range);
}

void ElementSet::append(Range range) {
    if (range.begin >= range.end)
        return;
    if (!ranges_.empty() && range.begin <= ranges_.back().end)
        ranges_.back().end = std::max(ranges_.back().end, range.end);
    else
        ranges_.push_back(range);
}

std::uint64_t ElementSet::count() const {
    std::uint64_t total = 0;
    for (const Range range : ranges_)
        total += range.end - range.begin;
    return total;
}

bool ElementSet::intersects(Range range) const {
    const auto next = std::ranges::upper_bound(ranges_, range.begin, {}, &Range::end);
    return range.begin < range.end && next != ranges_.end() && next->begin < range.end;
}

ElementSet ElementSet::operator|(const ElementSet& other) const {
    ElementSet result;
    auto theirs = other.ranges_.begin();
    for (const Range ours : ranges_) {
        for (; theirs != other.ranges_.end() && theirs->begin < ours.begin; ++theirs)
            result.append(*theirs);
        result.append(ours);
    }
    for (; theirs != other.ranges_.end(); ++theirs)
        result.append(*theirs);
    return result;
}

ElementSet ElementSet::operator-(const ElementSet& other) const {
    ElementSet result;
    auto theirs = other.ranges_.begin();
    for (Range rest : ranges_) {
        for (; theirs != other.ranges_.end() && theirs->begin < rest.end; ++theirs) {
            result.append({rest.begin, theirs->begin});
            rest.begin = std::max(rest.begin, theirs->end);
            if (theirs->end > rest.end)
                break; // It reaches into our next range too.
        }
        result.append(rest);
    }
    return result;
}

} // namespace sleuth

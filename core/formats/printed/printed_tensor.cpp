#include "core/formats/printed/printed_tensor.h"

#include <algorithm>

namespace sleuth {

bool PrintedArray::fits(const Shape& whole) const {
    // Printers drop the inner brackets when there is nothing to put in them.
    if (numbers.empty())
        return elided() || std::ranges::count(whole, 0) > 0;
    if (whole.size() != shown.size())
        return false;
    for (std::size_t axis = 0; axis < whole.size(); ++axis)
        if (gaps.contains(axis) ? whole[axis] <= shown[axis] : whole[axis] != shown[axis])
            return false;
    return true;
}

std::uint64_t PrintedArray::indexIn(const Shape& whole, std::uint64_t number) const {
    std::uint64_t index = 0;
    std::uint64_t stride = 1;
    for (std::size_t axis = shown.size(); axis-- > 0;) {
        std::uint64_t along = number % shown[axis];
        number /= shown[axis];
        if (const auto gap = gaps.find(axis); gap != gaps.end() && along >= gap->second)
            along += whole[axis] - shown[axis];
        index += along * stride;
        stride *= whole[axis];
    }
    return index;
}

bool PrintedTensor::elided() const {
    return values.elided() || std::ranges::any_of(parts, [](const auto& part) { return part.second.elided(); });
}

} // namespace sleuth

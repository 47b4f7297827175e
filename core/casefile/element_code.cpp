#include "core/casefile/element_code.h"

#include "core/formats/bad_file.h"

#include <algorithm>
#include <cstring>

namespace sleuth {

DenseArray encodeElements(const ElementSet& elements) {
    std::uint64_t rangeCount = 0;
    std::uint64_t end = 0;
    for (const auto range : elements.ranges()) {
        ++rangeCount;
        end = range.end;
    }
    const std::uint64_t bitmapBytes = (end + 7) / 8;
    std::vector<std::byte> bytes(std::min<std::uint64_t>(bitmapBytes, rangeCount * sizeof(ElementSet::Range)));
    if (bytes.size() < bitmapBytes) {
        std::byte* next = bytes.data();
        for (const auto range : elements.ranges())
            next = std::copy_n(reinterpret_cast<const std::byte*>(&range), sizeof range, next);
        return {DType("uint64", 8), {rangeCount, 2}, Blob(std::move(bytes))};
    }
    for (const auto range : elements.ranges()) {
        for (std::uint64_t index = range.begin; index < range.end;) {
            const std::uint64_t count = std::min(8 - index % 8, range.end - index);
            bytes[index / 8] |= static_cast<std::byte>(((1U << count) - 1) << index % 8);
            index += count;
        }
    }
    return {DType("uint8", 1), {bitmapBytes}, Blob(std::move(bytes))};
}

ElementSet decodeElements(const DenseArray& array) {
    const Bytes bytes = array.bytes.read();
    ElementSet elements;
    if (array.dtype.name() == "uint8" && array.shape.size() == 1) {
        for (std::size_t at = 0; at < bytes.view.size(); at += sizeof(std::uint64_t)) {
            std::uint64_t word = 0;
            std::memcpy(&word, bytes.view.data() + at, std::min(sizeof word, bytes.view.size() - at));
            elements.appendWord(at / sizeof word, word);
        }
    } else if (array.dtype.name() == "uint64" && array.shape.size() == 2 && array.shape[1] == 2) {
        for (std::size_t at = 0; at < bytes.view.size(); at += sizeof(ElementSet::Range)) {
            ElementSet::Range range;
            std::memcpy(&range, bytes.view.data() + at, sizeof range);
            appendInOrder(elements, range);
        }
    } else {
        throw BadFile("a set of elements is neither a bitmap nor ranges");
    }
    return elements;
}

void appendInOrder(ElementSet& elements, ElementSet::Range range) {
    if (range.begin >= range.end || range.end > std::uint64_t{1} << 63 || elements.next(range.begin))
        throw BadFile("the ranges of a set of elements are out of order");
    elements.append(range);
}

} // namespace sleuth

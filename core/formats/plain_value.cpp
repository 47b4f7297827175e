#include "core/formats/plain_value.h"

#include "core/formats/bad_file.h"

#include <algorithm>
#include <cstring>

namespace sleuth {
namespace {

std::vector<std::byte> roomForTexts(std::uint64_t count, std::size_t width) {
    constexpr std::uint64_t mostTextBytes = 1 << 30;
    if (count > mostTextBytes / width)
        throw BadFile("its texts take more than the limit of 1 GiB, once they are all as long as the longest");
    return std::vector<std::byte>(count * width);
}

} // namespace

DenseArray arrayOfTexts(Shape shape, std::span<const std::string> texts) {
    std::size_t width = 1;
    for (const std::string& text : texts)
        width = std::max(width, text.size());
    std::vector<std::byte> bytes = roomForTexts(texts.size(), width);
    for (std::size_t index = 0; index < texts.size(); ++index) // A zero would pass for padding; no UTF-8 has 0xFF.
        std::ranges::transform(texts[index], &bytes[index * width],
                               [](char letter) { return static_cast<std::byte>(letter == 0 ? '\xFF' : letter); });
    return {DType("text", width), std::move(shape), Blob(std::move(bytes))};
}

void widenTextsAlike(DenseArray& one, DenseArray& other) {
    if (one.dtype.name() != "text" || other.dtype.name() != "text" || one.dtype == other.dtype)
        return;
    DenseArray& narrow = one.dtype.bytes() < other.dtype.bytes() ? one : other;
    const std::size_t width = std::max(one.dtype.bytes(), other.dtype.bytes());
    const Bytes old = narrow.bytes.read();
    std::vector<std::byte> bytes = roomForTexts(elementCount(narrow.shape), width);
    for (std::size_t index = 0; index * width < bytes.size(); ++index)
        std::memcpy(&bytes[index * width], &old.view[index * narrow.dtype.bytes()], narrow.dtype.bytes());
    narrow = {DType("text", width), narrow.shape, Blob(std::move(bytes))};
}

} // namespace sleuth

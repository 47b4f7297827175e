#include "core/present/heatmap/bits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace sleuth {

std::vector<BitField> bitFields(const DType& dtype) {
    const std::size_t bits = 8 * dtype.bytes();
    if (dtype.kind() == DType::Kind::Signed)
        return {{"sign", bits - 1, 1}, {"value", 0, bits - 1}};
    if (dtype.epsilon() == 0)
        return {{"value", 0, bits}};
    const auto mantissa = static_cast<std::size_t>(-std::ilogb(dtype.epsilon()));
    const auto floatAt = [&](const std::string& prefix, std::size_t lowest, std::size_t width) {
        return std::vector<BitField>{{prefix + "sign", lowest + width - 1, 1},
                                     {prefix + "exponent", lowest + mantissa, width - 1 - mantissa},
                                     {prefix + "mantissa", lowest, mantissa}};
    };
    if (dtype.kind() == DType::Kind::Float)
        return floatAt("", 0, bits);
    std::vector<BitField> fields = floatAt("real ", 0, bits / 2);
    std::ranges::move(floatAt("imaginary ", bits / 2, bits / 2), std::back_inserter(fields));
    return fields;
}

bool bitAt(std::span<const std::byte> element, std::size_t bit) {
    return (std::to_integer<unsigned>(element[bit / 8]) >> (bit % 8) & 1) != 0;
}

std::string hexText(const DType& dtype, std::span<const std::byte> element) {
    const auto digits = [](std::span<const std::byte> bytes) {
        std::string text;
        for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte)
            text += fmt::format("{:02x}", std::to_integer<unsigned>(*byte));
        return text;
    };
    if (dtype.kind() != DType::Kind::Complex || element.empty())
        return digits(element);
    return digits(element.first(element.size() / 2)) + " " + digits(element.last(element.size() / 2));
}

std::string bytesAsText(std::span<const std::byte> bytes) {
    std::string text;
    for (const std::byte byte : bytes)
        text += byte >= std::byte{' '} && byte <= std::byte{'~'} ? std::to_integer<char>(byte) : '.';
    return text;
}

OtherReadings otherReadings(const DenseArray& array, std::uint64_t index) {
    constexpr std::size_t wordBytes = sizeof(std::uint64_t);
    constexpr std::uint64_t lowestMapping = 0x5500'0000'0000;
    constexpr std::uint64_t pastUserSpace = 0x8000'0000'0000;
    const Bytes bytes = array.bytes.read();
    const auto rest = bytes.view.subspan(index * array.dtype.bytes() / wordBytes * wordBytes);
    OtherReadings readings{bytesAsText(rest.first(std::min(rest.size(), wordBytes)))};
    if (rest.size() >= wordBytes) {
        std::uint64_t word = 0;
        std::memcpy(&word, rest.data(), wordBytes);
        readings.pointer = word;
        readings.looksLikeAddress = word >= lowestMapping && word < pastUserSpace;
    }
    return readings;
}

} // namespace sleuth

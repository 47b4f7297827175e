#include "core/formats/claims.h"

#include "core/formats/bad_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::uint64_t alwaysUnpackedBytes = std::uint64_t{8} << 30;
constexpr std::uint64_t mostUnpackedPerByte = 20;
/// Sparse entries are visited one by one even if they hold nothing.
constexpr std::uint64_t mostEmptySparseEntries = std::uint64_t{1} << 28;

/// As if each empty axis had one element.
std::uint64_t extentOf(const Shape& shape, std::uint64_t elementBytes) {
    if (shape.size() > mostAxes)
        throw BadFile(fmt::format("a shape has {} axes, and the limit is {}", shape.size(), mostAxes));
    std::int64_t product = 1;
    bool overflowed = __builtin_mul_overflow(product, elementBytes, &product);
    for (const std::uint64_t size : shape)
        overflowed |= __builtin_mul_overflow(product, std::max<std::uint64_t>(size, 1), &product);
    if (overflowed)
        throw BadFile(fmt::format("the shape {} is impossibly large", shapeText(shape)));
    return static_cast<std::uint64_t>(product);
}

void checkArray(const DenseArray& array, bool sparse) {
    const std::uint64_t bytes = byteCount(array.shape, array.dtype.bytes());
    if (array.dtype.bytes() == 0 || array.bytes.size() != bytes ||
        (array.undefinedBits && array.undefinedBits->size() != bytes))
        throw BadFile(fmt::format("an array of shape {} does not have the bytes for it", shapeText(array.shape)));
    if (sparse && bytes == 0 && extentOf(array.shape, 1) > mostEmptySparseEntries)
        throw BadFile(fmt::format("a sparse tensor has an impossible part of shape {}", shapeText(array.shape)));
}

} // namespace

std::uint64_t byteCount(const Shape& shape, std::uint64_t elementBytes) {
    const std::uint64_t extent = extentOf(shape, elementBytes);
    return std::ranges::count(shape, 0U) > 0 ? 0 : extent;
}

void checkTensor(const TensorValue& value) {
    (void)byteCount(value.shape, 1);
    checkArray(value.values, value.isSparse());
    for (const auto& [name, part] : value.parts)
        checkArray(part, value.isSparse());
    if (!value.isSparse() && value.shape != value.values.shape)
        throw BadFile(fmt::format("a tensor of shape {} has values of shape {}", shapeText(value.shape),
                                  shapeText(value.values.shape)));
}

Unpacking::Unpacking(std::uint64_t fileBytes)
    : limit_(std::max(alwaysUnpackedBytes, fileBytes * mostUnpackedPerByte)) {}

void Unpacking::add(std::uint64_t bytes) {
    if (bytes > limit_ - total_)
        throw BadFile(fmt::format("it would unpack to more than the limit of {} GiB, or {} times its size",
                                  alwaysUnpackedBytes >> 30, mostUnpackedPerByte));
    total_ += bytes;
}

} // namespace sleuth

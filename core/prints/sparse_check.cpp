#include "core/prints/sparse_check.h"

#include "core/formats/printed/cursor.h"
#include "core/formats/printed/encode.h"
#include "core/tensor/sparse.h"
#include "core/tensor/sparse_names.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

std::vector<std::int64_t> integersOf(const DenseArray& part) {
    const ElementReader reader({.values = part});
    std::vector<std::int64_t> integers(elementCount(part.shape));
    for (std::size_t index = 0; index < integers.size(); ++index)
        integers[index] =
            static_cast<std::int64_t>(printed::valueOfBits(part.dtype, printed::bitsOf(reader.bytesAt(index))));
    return integers;
}

/// Requires indices that place every value. These invariants do not hinder that, but torch's kernels rely on them.
std::string brokenCompressedInvariant(const TensorValue& sparse) {
    const CompressedNames names = compressedNames(sparse.layout);
    const DenseArray& compressed = sparse.parts.at("compressed_indices");
    const DenseArray& plain = sparse.parts.at("plain_indices");
    if (compressed.dtype != plain.dtype || compressed.dtype.bytes() < 4)
        return fmt::format("{} is {} and {} is {}, but both must be int32 or both int64", names.compressed,
                           compressed.dtype.name(), names.plain, plain.dtype.name());
    const std::vector<std::int64_t> ends = integersOf(compressed);
    const std::vector<std::int64_t> along = integersOf(plain);
    for (std::size_t end = 1; end < ends.size(); ++end) {
        const std::size_t line = end % compressed.shape.back();
        const std::size_t batchBegin = end / compressed.shape.back() * plain.shape.back();
        for (std::int64_t entry = ends[end - 1] + 1; line > 0 && entry < ends[end]; ++entry)
            if (const std::size_t at = batchBegin + static_cast<std::size_t>(entry); along[at] <= along[at - 1])
                return fmt::format("{} must rise within each {}, but {} follows {} in {} {}", names.plain, names.line,
                                   along[at], along[at - 1], names.line, line - 1);
    }
    return "";
}

std::string brokenInShownCoordinates(const PrintedTensor& sparse) {
    const PrintedArray& indices = sparse.parts.at("indices");
    if (indices.shown.size() != 2 || indices.gaps.contains(0) || indices.shown[0] > sparse.value.shape.size())
        return "";
    for (std::size_t number = 0; number < indices.numbers.size(); ++number) {
        const std::uint64_t size = sparse.value.shape[number / indices.shown[1]];
        if (const long double index = indices.numbers[number].real.value; index < 0 || index >= size)
            return fmt::format("indices holds {:.0f}, which is outside an axis of {}", index, size);
    }
    return "";
}

std::string brokenInShownCompressed(const PrintedTensor& sparse) {
    const CompressedNames names = compressedNames(sparse.value.layout);
    const PrintedArray& compressed = sparse.parts.at("compressed_indices");
    const PrintedArray& plain = sparse.parts.at("plain_indices");
    if (compressed.numbers.empty() || compressed.shown.empty() || plain.shown.empty() ||
        sparse.value.shape.size() <= compressed.shown.size())
        return "";
    const std::size_t last = compressed.shown.size() - 1;
    std::optional<std::uint64_t> entries = plain.shown.back();
    if (plain.gaps.contains(plain.shown.size() - 1))
        entries =
            sparse.keywords.contains("nnz") ? printed::Cursor{sparse.keywords.at("nnz")}.takeCount() : std::nullopt;
    const auto gap = compressed.gaps.find(last);
    const std::uint64_t gapAt = gap == compressed.gaps.end() ? UINT64_MAX : gap->second;
    for (std::size_t number = 0; number < compressed.numbers.size(); ++number) {
        const long double index = compressed.numbers[number].real.value;
        const std::uint64_t place = number % compressed.shown[last];
        if (place == 0 && gapAt != 0 && index != 0)
            return fmt::format("{} begins with {:.0f}, not with 0", names.compressed, index);
        if (place > 0 && index < compressed.numbers[number - 1].real.value)
            return fmt::format("{} decreases to {:.0f}", names.compressed, index);
        if (place + 1 == compressed.shown[last] && gapAt != place + 1 && entries && index != *entries)
            return fmt::format("{} ends in {:.0f}, not in nnz, which is {}", names.compressed, index, *entries);
    }
    const std::uint64_t size = sparse.value.shape[last + (names.line == "row" ? 1 : 0)];
    for (const PrintedNumber& index : plain.numbers)
        if (index.real.value < 0 || index.real.value >= size)
            return fmt::format("{} holds {:.0f}, which is outside an axis of {}", names.plain, index.real.value, size);
    return "";
}

} // namespace

std::string brokenInvariant(const TensorValue& sparse) {
    if (std::string malformed = locateStoredValues(sparse).malformed; !malformed.empty())
        return malformed;
    if (sparse.layout != "sparse_coo")
        return brokenCompressedInvariant(sparse);
    const DType& dtype = sparse.parts.at("indices").dtype;
    return dtype.bytes() == 8 ? "" : fmt::format("indices is {}, but must be int64", dtype.name());
}

std::string brokenInvariant(const PrintedTensor& sparse) {
    if (sparse.elided())
        return sparse.value.layout == "sparse_coo" ? brokenInShownCoordinates(sparse) : brokenInShownCompressed(sparse);
    if (std::string broken = brokenInvariant(sparse.value); !broken.empty() || !sparse.keywords.contains("nnz"))
        return broken;
    const bool coordinates = sparse.value.layout == "sparse_coo";
    const std::uint64_t entries = sparse.value.parts.at(coordinates ? "indices" : "plain_indices").shape.back();
    const std::string& stated = sparse.keywords.at("nnz");
    return stated == std::to_string(entries) ? "" : fmt::format("nnz is {}, but it has {} entries", stated, entries);
}

std::optional<SparsePattern> patternOf(const TensorValue& sparse, std::uint64_t mostRows, std::uint64_t mostColumns) {
    const SparsePositions located = locateStoredValues(sparse);
    if (!located.malformed.empty() || elementCount(sparse.shape) == 0)
        return std::nullopt;
    const auto roundedUp = [](std::uint64_t count, std::uint64_t divisor) { return (count + divisor - 1) / divisor; };
    const std::uint64_t columns = sparse.shape.empty() ? 1 : sparse.shape.back();
    const std::uint64_t rows = elementCount(sparse.shape) / columns;
    SparsePattern pattern{.rowsInCell = roundedUp(rows, mostRows), .columnsInCell = roundedUp(columns, mostColumns)};
    pattern.rows = roundedUp(rows, pattern.rowsInCell);
    pattern.columns = roundedUp(columns, pattern.columnsInCell);
    pattern.counts.resize(pattern.rows * pattern.columns);
    for (const std::uint64_t position : located.positions)
        ++pattern.counts[position / columns / pattern.rowsInCell * pattern.columns +
                         position % columns / pattern.columnsInCell];
    return pattern;
}

} // namespace sleuth

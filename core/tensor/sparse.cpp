#include "core/tensor/sparse.h"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

namespace sleuth {
namespace {

struct Malformed : std::runtime_error {
    using runtime_error::runtime_error;
};

void require(bool holds, const char* broken) {
    if (!holds)
        throw Malformed(broken);
}

class IndexPart {
public:
    IndexPart(const TensorValue& tensor, const std::string& name) {
        const auto found = tensor.parts.find(name);
        require(found != tensor.parts.end(), "an index part is missing");
        shape = found->second.shape;
        width_ = found->second.dtype.bytes();
        require(found->second.dtype.kind() == DType::Kind::Signed && !shape.empty(), "the indices are not integers");
        bytes_ = found->second.bytes.read();
    }

    /// Requires 0 <= value < limit.
    [[nodiscard]] std::uint64_t below(std::uint64_t limit, std::uint64_t at, const char* what) const {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes_.view.data() + at * width_, width_);
        const auto unusedBits = 64 - 8 * width_;
        const std::int64_t value = static_cast<std::int64_t>(bits << unusedBits) >> unusedBits;
        if (value < 0 || static_cast<std::uint64_t>(value) >= limit)
            throw Malformed(fmt::format("{} {} is {}, which is not below {}", what, at, value, limit));
        return static_cast<std::uint64_t>(value);
    }

    Shape shape;

private:
    Bytes bytes_;
    std::size_t width_ = 0;
};

Shape axes(const Shape& shape, std::size_t begin, std::size_t end) {
    return {shape.begin() + static_cast<std::ptrdiff_t>(begin), shape.begin() + static_cast<std::ptrdiff_t>(end)};
}

/// Axes after the sparse ones are dense: each entry stores `denseCount` neighbouring elements.
void appendEntry(std::vector<std::uint64_t>& positions, std::uint64_t entry, std::uint64_t denseCount) {
    for (std::uint64_t offset = 0; offset < denseCount; ++offset)
        positions.push_back(entry * denseCount + offset);
}

std::vector<std::uint64_t> locateCoordinates(const TensorValue& tensor) {
    const IndexPart indices(tensor, "indices");
    require(indices.shape.size() == 2 && indices.shape[0] <= tensor.shape.size(), "the indices have a wrong shape");
    const std::uint64_t sparseAxes = indices.shape[0];
    const std::uint64_t entries = indices.shape[1];
    const std::uint64_t denseCount = elementCount(axes(tensor.shape, sparseAxes, tensor.shape.size()));
    require(elementCount({entries, denseCount}) == elementCount(tensor.values.shape),
            "indices and values differ in number");
    std::vector<std::uint64_t> positions;
    for (std::uint64_t entry = 0; entry < entries; ++entry) {
        std::uint64_t position = 0;
        for (std::uint64_t axis = 0; axis < sparseAxes; ++axis)
            position =
                position * tensor.shape[axis] + indices.below(tensor.shape[axis], axis * entries + entry, "index");
        appendEntry(positions, position, denseCount);
    }
    return positions;
}

std::vector<std::uint64_t> locateCompressed(const TensorValue& tensor) {
    const bool byRows = tensor.layout == "sparse_csr" || tensor.layout == "sparse_bsr";
    const bool blocked = tensor.layout == "sparse_bsr" || tensor.layout == "sparse_bsc";
    const IndexPart compressed(tensor, "compressed_indices");
    const IndexPart plain(tensor, "plain_indices");
    const std::size_t batchAxes = compressed.shape.size() - 1;
    require(tensor.shape.size() >= batchAxes + 2 && tensor.values.shape.size() >= batchAxes + (blocked ? 3 : 1),
            "the parts have the wrong number of axes");

    const std::uint64_t batches = elementCount(axes(tensor.shape, 0, batchAxes));
    const std::uint64_t rows = tensor.shape[batchAxes];
    const std::uint64_t columns = tensor.shape[batchAxes + 1];
    const std::uint64_t blockRows = blocked ? tensor.values.shape[batchAxes + 1] : 1;
    const std::uint64_t blockColumns = blocked ? tensor.values.shape[batchAxes + 2] : 1;
    require(blockRows != 0 && blockColumns != 0, "the blocks are empty");
    const std::uint64_t lines = byRows ? rows / blockRows : columns / blockColumns;
    const std::uint64_t lineLength = byRows ? columns / blockColumns : rows / blockRows;
    const std::uint64_t entries = plain.shape.back();
    const std::uint64_t denseCount = elementCount(axes(tensor.shape, batchAxes + 2, tensor.shape.size()));
    require(elementCount(compressed.shape) == elementCount({batches, lines + 1}),
            "the compressed indices do not match the shape");
    require(elementCount(plain.shape) == elementCount({batches, entries}) &&
                elementCount(tensor.values.shape) ==
                    elementCount({batches, entries, blockRows, blockColumns, denseCount}),
            "indices and values differ in number");

    std::vector<std::uint64_t> positions;
    for (std::uint64_t batch = 0; batch < batches; ++batch) {
        std::uint64_t entry = compressed.below(1, batch * (lines + 1), "compressed index");
        for (std::uint64_t line = 0; line < lines; ++line) {
            const std::uint64_t end = compressed.below(entries + 1, batch * (lines + 1) + line + 1, "compressed index");
            require(end >= entry, "the compressed indices decrease");
            for (; entry < end; ++entry) {
                const std::uint64_t along = plain.below(lineLength, batch * entries + entry, "plain index");
                const std::uint64_t top = batch * rows + (byRows ? line : along) * blockRows;
                const std::uint64_t left = (byRows ? along : line) * blockColumns;
                for (std::uint64_t cell = 0; cell < blockRows * blockColumns; ++cell)
                    appendEntry(positions, (top + cell / blockColumns) * columns + left + cell % blockColumns,
                                denseCount);
            }
        }
        require(entry == entries, "the compressed indices do not end in the number of entries");
    }
    return positions;
}

} // namespace

SparsePositions locateStoredValues(const TensorValue& sparse) {
    try {
        (void)elementCount(sparse.shape);
        return {sparse.layout == "sparse_coo" ? locateCoordinates(sparse) : locateCompressed(sparse), ""};
    } catch (const Malformed& broken) {
        return {{}, broken.what()};
    } catch (const std::overflow_error& tooLarge) {
        return {{}, tooLarge.what()};
    }
}

} // namespace sleuth

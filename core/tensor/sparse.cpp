#include "core/tensor/sparse.h"

#include "core/tensor/sparse_names.h"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

namespace sleuth {
namespace {

struct Malformed : std::runtime_error {
    using runtime_error::runtime_error;
};

template <typename... Values>
void require(bool holds, fmt::format_string<const Values&...> broken, const Values&... values) {
    if (!holds)
        throw Malformed(fmt::format(broken, values...));
}

class IndexPart {
public:
    /// `title` is torch's name for it.
    IndexPart(const TensorValue& tensor, const std::string& name, std::string_view title) : title_(title) {
        const auto found = tensor.parts.find(name);
        require(found != tensor.parts.end(), "{} is missing", title_);
        shape = found->second.shape;
        width_ = found->second.dtype.bytes();
        require(found->second.dtype.kind() == DType::Kind::Signed && !shape.empty(), "{} is no array of integers",
                title_);
        bytes_ = found->second.bytes.read();
    }

    [[nodiscard]] std::int64_t at(std::uint64_t place) const {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes_.view.data() + place * width_, width_);
        const auto unusedBits = 64 - 8 * width_;
        return static_cast<std::int64_t>(bits << unusedBits) >> unusedBits;
    }

    /// Requires that it lies within an axis of this size.
    [[nodiscard]] std::uint64_t within(std::uint64_t size, std::uint64_t place) const {
        const std::int64_t value = at(place);
        if (value < 0 || static_cast<std::uint64_t>(value) >= size)
            throw Malformed(fmt::format("{}{} is {}, which is outside an axis of {}", title_, indexText(shape, place),
                                        value, size));
        return static_cast<std::uint64_t>(value);
    }

    Shape shape;

private:
    std::string_view title_;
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
    const IndexPart indices(tensor, "indices", "indices");
    require(indices.shape.size() == 2 && indices.shape[0] <= tensor.shape.size(),
            "indices has the shape {}, which does not fit {} axes", shapeText(indices.shape), tensor.shape.size());
    const std::uint64_t sparseAxes = indices.shape[0];
    const std::uint64_t entries = indices.shape[1];
    const std::uint64_t denseCount = elementCount(axes(tensor.shape, sparseAxes, tensor.shape.size()));
    require(elementCount({entries, denseCount}) == elementCount(tensor.values.shape),
            "values has the shape {}, but indices has {} entries", shapeText(tensor.values.shape), entries);
    std::vector<std::uint64_t> positions;
    for (std::uint64_t entry = 0; entry < entries && sparseAxes + denseCount > 0; ++entry) {
        std::uint64_t position = 0;
        for (std::uint64_t axis = 0; axis < sparseAxes; ++axis)
            position = position * tensor.shape[axis] + indices.within(tensor.shape[axis], axis * entries + entry);
        appendEntry(positions, position, denseCount);
    }
    return positions;
}

/// Of the matrix whose compressed indices begin at `first`.
void checkEnds(const IndexPart& compressed, std::uint64_t first, std::uint64_t entries, const CompressedNames& names) {
    const std::uint64_t last = first + compressed.shape.back() - 1;
    require(compressed.at(first) == 0, "{} begins with {}, not with 0", names.compressed, compressed.at(first));
    require(static_cast<std::uint64_t>(compressed.at(last)) == entries, "{} ends in {}, not in nnz, which is {}",
            names.compressed, compressed.at(last), entries);
    for (std::uint64_t place = first; place < last; ++place)
        require(compressed.at(place) <= compressed.at(place + 1), "{} decreases from {} to {} at {} {}",
                names.compressed, compressed.at(place), compressed.at(place + 1), names.line, place - first);
}

std::vector<std::uint64_t> locateCompressed(const TensorValue& tensor) {
    const CompressedNames names = compressedNames(tensor.layout);
    const bool byRows = names.line == "row";
    const bool blocked = tensor.layout == "sparse_bsr" || tensor.layout == "sparse_bsc";
    const IndexPart compressed(tensor, "compressed_indices", names.compressed);
    const IndexPart plain(tensor, "plain_indices", names.plain);
    const std::size_t batchAxes = compressed.shape.size() - 1;
    require(tensor.shape.size() >= batchAxes + 2 && tensor.values.shape.size() >= batchAxes + (blocked ? 3 : 1),
            "the parts have the wrong number of axes");

    const std::uint64_t batches = elementCount(axes(tensor.shape, 0, batchAxes));
    const std::uint64_t rows = tensor.shape[batchAxes];
    const std::uint64_t columns = tensor.shape[batchAxes + 1];
    const std::uint64_t blockRows = blocked ? tensor.values.shape[batchAxes + 1] : 1;
    const std::uint64_t blockColumns = blocked ? tensor.values.shape[batchAxes + 2] : 1;
    if (blockRows == 0 || blockColumns == 0 || rows % blockRows != 0 || columns % blockColumns != 0)
        throw Malformed(fmt::format("blocks of {}x{} do not tile {}x{}", blockRows, blockColumns, rows, columns));
    const std::uint64_t lines = byRows ? rows / blockRows : columns / blockColumns;
    const std::uint64_t lineLength = byRows ? columns / blockColumns : rows / blockRows;
    const std::uint64_t entries = plain.shape.back();
    const std::uint64_t denseCount = elementCount(axes(tensor.shape, batchAxes + 2, tensor.shape.size()));
    require(compressed.shape.back() != 0 && compressed.shape.back() == lines + 1 &&
                elementCount(compressed.shape) == elementCount({batches, lines + 1}),
            "{} has the shape {}, but needs {} entries for each matrix", names.compressed, shapeText(compressed.shape),
            lines + 1);
    require(elementCount(plain.shape) == elementCount({batches, entries}) &&
                elementCount(tensor.values.shape) ==
                    elementCount({batches, entries, blockRows, blockColumns, denseCount}),
            "values has the shape {}, which does not fit {} of {}", shapeText(tensor.values.shape), names.plain,
            shapeText(plain.shape));

    std::vector<std::uint64_t> positions;
    for (std::uint64_t batch = 0; batch < batches; ++batch) {
        const std::uint64_t first = batch * (lines + 1);
        checkEnds(compressed, first, entries, names);
        std::uint64_t entry = 0;
        for (std::uint64_t line = 0; line < lines; ++line) {
            const auto end = static_cast<std::uint64_t>(compressed.at(first + line + 1));
            for (; entry < end; ++entry) {
                const std::uint64_t along = plain.within(lineLength, batch * entries + entry);
                const std::uint64_t top = batch * rows + (byRows ? line : along) * blockRows;
                const std::uint64_t left = (byRows ? along : line) * blockColumns;
                for (std::uint64_t cell = 0; cell < blockRows * blockColumns && denseCount > 0; ++cell)
                    appendEntry(positions, (top + cell / blockColumns) * columns + left + cell % blockColumns,
                                denseCount);
            }
        }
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

#include "core/formats/row_major.h"

#include "core/formats/bad_file.h"
#include "core/formats/claims.h"
#include "core/formats/mapped_file.h"

#include <algorithm>

namespace sleuth {
namespace {

/// Large enough to hold a cache line's worth of rows of a transposed matrix.
constexpr std::uint64_t transposingChunkBytes = 8 << 20;
/// Small enough to stay in the cache from the copy to the write.
constexpr std::uint64_t plainChunkBytes = 256 << 10;
constexpr std::uint64_t tileElements = 1024;

/// Steps are in bytes.
struct Axis {
    std::uint64_t count;
    std::uint64_t fromStep;
    std::uint64_t toStep;
};

/// Without axes of one element, and with neighbours that follow each other in the file joined. Never empty.
std::vector<Axis> axesOf(const StoredArray& stored) {
    const std::uint64_t width = stored.dtype.bytes();
    std::vector<Axis> axes;
    std::uint64_t toStep = width;
    for (std::size_t axis = stored.shape.size(); axis-- > 0; toStep *= stored.shape[axis]) {
        const std::uint64_t count = stored.shape[axis];
        if (count == 1)
            continue;
        const std::uint64_t fromStep = stored.strides.empty() ? toStep : byteCount({stored.strides[axis]}, width);
        if (!axes.empty() && fromStep == byteCount({axes.back().count}, axes.back().fromStep))
            axes.back().count *= count;
        else
            axes.push_back({count, fromStep, toStep});
    }
    std::ranges::reverse(axes);
    return axes.empty() ? std::vector<Axis>{{1, width, width}} : axes;
}

template <std::size_t Width>
void copyElements(const std::byte* from, std::byte* to, Axis axis) {
    for (std::uint64_t index = 0; index < axis.count; ++index)
        std::memcpy(to + index * Width, from + index * axis.fromStep, Width);
}

void copyLine(const std::byte* from, std::byte* to, Axis axis) {
    if (axis.fromStep == axis.toStep) {
        std::memcpy(to, from, axis.count * axis.toStep);
        return;
    }
    switch (axis.toStep) {
    case 1:
        return copyElements<1>(from, to, axis);
    case 2:
        return copyElements<2>(from, to, axis);
    case 4:
        return copyElements<4>(from, to, axis);
    case 8:
        return copyElements<8>(from, to, axis);
    default:
        for (std::uint64_t index = 0; index < axis.count; ++index)
            std::memcpy(to + index * axis.toStep, from + index * axis.fromStep, axis.toStep);
    }
}

void copyTile(const std::byte* from, std::byte* to, std::span<const Axis> axes) {
    if (axes.size() == 1)
        return copyLine(from, to, axes[0]);
    for (std::uint64_t index = 0; index < axes[0].count; ++index)
        copyTile(from + index * axes[0].fromStep, to + index * axes[0].toStep, axes.subspan(1));
}

/// Halves the longest axis until both sides of the copy fit the cache.
void copyBlock(const std::byte* from, std::byte* to, std::span<Axis> axes, std::uint64_t elements) {
    if (elements <= tileElements || axes.back().fromStep == axes.back().toStep)
        return copyTile(from, to, axes);
    Axis& longest = *std::ranges::max_element(axes, {}, &Axis::count);
    const std::uint64_t whole = longest.count;
    const std::uint64_t half = whole / 2;
    longest.count = half;
    copyBlock(from, to, axes, elements / whole * half);
    longest.count = whole - half;
    copyBlock(from + half * longest.fromStep, to + half * longest.toStep, axes, elements / whole * (whole - half));
    longest.count = whole;
}

template <typename Word, typename Swap>
void swapEach(std::span<std::byte> bytes, Swap swap) {
    for (std::size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
        Word word = 0;
        std::memcpy(&word, bytes.data() + at, sizeof word);
        word = swap(word);
        std::memcpy(bytes.data() + at, &word, sizeof word);
    }
}

void mend(std::span<std::byte> chunk, const StoredArray& stored) {
    const std::size_t group = stored.swappedBytes;
    if (group == 2)
        swapEach<std::uint16_t>(chunk, [](std::uint16_t word) { return __builtin_bswap16(word); });
    else if (group == 4)
        swapEach<std::uint32_t>(chunk, [](std::uint32_t word) { return __builtin_bswap32(word); });
    else if (group == 8)
        swapEach<std::uint64_t>(chunk, [](std::uint64_t word) { return __builtin_bswap64(word); });
    else
        for (std::size_t at = 0; group > 1 && at + group <= chunk.size(); at += group)
            std::ranges::reverse(chunk.subspan(at, group));

    const std::size_t width = stored.dtype.bytes();
    const auto flipSigns = [&](std::size_t lastByte) {
        for (std::size_t at = lastByte; at < chunk.size(); at += width)
            chunk[at] ^= std::byte{0x80};
    };
    const bool complex = stored.dtype.kind() == DType::Kind::Complex;
    if (stored.negatesReal)
        flipSigns((complex ? width / 2 : width) - 1);
    if (stored.negatesImaginary && complex)
        flipSigns(width - 1);
}

struct Copier {
    /// Hands over the elements in order, in chunks of whole slices along the first axis that is short enough.
    void pour(const std::byte* from, std::span<Axis> axes) {
        const Axis first = axes[0];
        const std::uint64_t chunkBytes =
            axes.back().fromStep == axes.back().toStep ? plainChunkBytes : transposingChunkBytes;
        if (first.toStep > chunkBytes && axes.size() > 1) {
            for (std::uint64_t index = 0; index < first.count; ++index)
                pour(from + index * first.fromStep, axes.subspan(1));
            return;
        }
        const std::uint64_t slices = std::max<std::uint64_t>(chunkBytes / first.toStep, 1);
        for (std::uint64_t index = 0; index < first.count; index += slices) {
            throwIfStopped(stop);
            axes[0].count = std::min(slices, first.count - index);
            chunk.resize(axes[0].count * first.toStep);
            copyBlock(from + index * first.fromStep, chunk.data(), axes, chunk.size() / stored.dtype.bytes());
            mend(chunk, stored);
            sink(chunk);
        }
        axes[0] = first;
    }

    const StoredArray& stored;
    const ByteSink& sink;
    const std::stop_token& stop;
    std::vector<std::byte> chunk;
};

} // namespace

DenseArray toRowMajor(const StoredArray& stored, const Bytes& bytes, const std::stop_token& stop) {
    const std::uint64_t size = byteCount(stored.shape, stored.dtype.bytes());
    if (!stored.strides.empty() && stored.strides.size() != stored.shape.size())
        throw BadFile("an array's strides do not match its shape");
    if (size == 0)
        return {stored.dtype, stored.shape};

    std::vector<Axis> axes = axesOf(stored);
    std::uint64_t reach = stored.dtype.bytes();
    for (const Axis& axis : axes)
        if (__builtin_add_overflow(reach, byteCount({axis.count - 1}, axis.fromStep), &reach))
            throw BadFile("an array's strides are impossibly large");
    const Bytes used = partOf(bytes, 0, reach, stored.dtype.name() + " " + shapeText(stored.shape));
    if (axes.size() == 1 && axes[0].fromStep == axes[0].toStep && stored.swappedBytes <= 1 && !stored.negatesReal &&
        !stored.negatesImaginary)
        return {stored.dtype, stored.shape, Blob(used)};
    const auto copy = [&](const ByteSink& sink) { Copier{stored, sink, stop}.pour(used.view.data(), axes); };
    return {stored.dtype, stored.shape, Blob(collectBytes(size, copy))};
}

} // namespace sleuth

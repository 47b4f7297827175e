#include "core/present/heatmap/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

using On = AxisPlace::On;

constexpr std::uint64_t longestUnwrappedVector = 16;
constexpr std::uint64_t mostFacetedCells = 20'000;
constexpr std::uint64_t mostFacetsAlongAxis = 16;

Shape stridesOf(const Shape& shape) {
    Shape strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis-- > 1;)
        strides[axis - 1] = strides[axis] * shape[axis];
    return strides;
}

/// The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`.
std::uint64_t roundStep(double least) {
    for (std::uint64_t decade = 1;; decade *= 10)
        for (const std::uint64_t step : {decade, 2 * decade, 5 * decade})
            if (static_cast<double>(step) >= std::min(least, 1e18))
                return step;
}

} // namespace

Arrangement defaultArrangement(const Shape& shape) {
    Arrangement arrangement(shape.size());
    double cells = 1;
    for (std::size_t fromEnd = 0; fromEnd < std::min<std::size_t>(shape.size(), 4); ++fromEnd) {
        const std::size_t axis = shape.size() - 1 - fromEnd;
        cells *= static_cast<double>(shape[axis]);
        if (fromEnd >= 2 && (cells > mostFacetedCells || shape[axis] > mostFacetsAlongAxis))
            break;
        arrangement[axis].on = fromEnd % 2 == 0 ? On::Columns : On::Rows;
    }
    return arrangement;
}

Arrangement slicedAt(Arrangement arrangement, const Shape& shape, std::uint64_t index) {
    const Shape strides = stridesOf(shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (arrangement[axis].on == On::Slider)
            arrangement[axis].at = index / strides[axis] % shape[axis];
    return arrangement;
}

std::vector<bool> affectedSlices(const Shape& shape, std::size_t axis, const ElementSet& elements,
                                 std::size_t buckets) {
    const std::uint64_t stride = stridesOf(shape)[axis];
    const std::uint64_t size = shape[axis];
    const auto bucketOf = [&](std::uint64_t slice) {
        return static_cast<std::ptrdiff_t>(static_cast<unsigned __int128>(slice % size) * buckets / size);
    };
    std::vector<bool> affected(buckets);
    for (const auto range : elements.ranges()) {
        const std::uint64_t first = range.begin / stride;
        const std::uint64_t last = (range.end - 1) / stride;
        if (last - first + 1 >= size)
            return std::vector(buckets, true);
        const bool wrapsAround = last % size < first % size;
        if (wrapsAround)
            std::fill(affected.begin() + bucketOf(first), affected.end(), true);
        std::fill(affected.begin() + (wrapsAround ? 0 : bucketOf(first)), affected.begin() + bucketOf(last) + 1, true);
    }
    return affected;
}

Lane::Lane(std::vector<Axis> axes, std::uint64_t labelFactor) : axes_(std::move(axes)), labelFactor_(labelFactor) {
    std::uint64_t gap = 0;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
        axis->pitch = length_ + gap;
        length_ = axis->pitch * axis->size - gap;
        if (axis->size > 1)
            gap = std::max(gap + 1, length_ / 24);
    }
}

std::uint64_t Lane::stretch() const {
    return !axes_.empty() && axes_.back().stride == 1 && axes_.back().pitch == 1 ? axes_.back().size : 1;
}

std::optional<std::uint64_t> Lane::offsetAt(std::uint64_t position) const {
    if (position >= length_)
        return std::nullopt;
    std::uint64_t offset = 0;
    for (const Axis& axis : axes_) {
        if (position / axis.pitch >= axis.size)
            return std::nullopt;
        offset += position / axis.pitch * axis.stride;
        position %= axis.pitch;
    }
    return offset;
}

std::uint64_t Lane::positionOf(std::uint64_t index) const {
    std::uint64_t position = 0;
    for (const Axis& axis : axes_)
        position += index / axis.stride % axis.size * axis.pitch;
    return position;
}

std::string Lane::labelAt(std::uint64_t position) const {
    Shape coordinates;
    for (const Axis& axis : axes_) {
        coordinates.push_back(position / axis.pitch * labelFactor_);
        position %= axis.pitch;
    }
    return fmt::format("{}", fmt::join(coordinates, ","));
}

std::vector<Lane::Tick> Lane::ticks(double first, double last, double spacing) const {
    std::vector<Tick> ticks;
    const auto visit = [&](const auto& self, std::size_t depth, std::uint64_t start) -> void {
        if (depth == axes_.size()) {
            const auto position = static_cast<double>(start);
            if (position + 1 > first &&
                (ticks.empty() || static_cast<double>(start - ticks.back().position) >= spacing))
                ticks.push_back({start, labelAt(start)});
            return;
        }
        const Axis& axis = axes_[depth];
        const auto pitch = static_cast<double>(axis.pitch);
        const std::uint64_t step = roundStep(spacing / pitch);
        const auto skipped = static_cast<std::uint64_t>(std::max(0.0, (first - static_cast<double>(start)) / pitch));
        for (std::uint64_t at = skipped / step * step;
             at < axis.size && static_cast<double>(start + at * axis.pitch) < last; at += step)
            // One close to a facet's end would crowd out the start of the next.
            if (at == 0 || depth == 0 || static_cast<double>(axes_[depth - 1].pitch - at * axis.pitch) >= spacing)
                self(self, depth + 1, start + at * axis.pitch);
    };
    if (!axes_.empty())
        visit(visit, 0, 0);
    return ticks;
}

Grid::Grid(Shape shape, Arrangement arrangement)
    : shape_(std::move(shape)), arrangement_(std::move(arrangement)), elements_(elementCount(shape_)),
      wraps_(shape_.size() == 1 && elements_ > longestUnwrappedVector && arrangement_[0].on == On::Columns) {
    if (wraps_) {
        const std::uint64_t width = std::max<std::uint64_t>(10, roundStep(std::sqrt(static_cast<double>(elements_))));
        rows_ = Lane({{(elements_ + width - 1) / width, width}}, width);
        columns_ = Lane({{width, 1}});
        return;
    }
    const Shape strides = stridesOf(shape_);
    std::vector<Lane::Axis> down;
    std::vector<Lane::Axis> across;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        if (arrangement_[axis].on == On::Slider)
            sliceOffset_ += arrangement_[axis].at * strides[axis];
        else
            (arrangement_[axis].on == On::Rows ? down : across).push_back({shape_[axis], strides[axis]});
    }
    rows_ = Lane(down);
    columns_ = Lane(across);
}

std::string Grid::titleOf(On direction) const {
    if (wraps_)
        return direction == On::Rows ? "index of the row's start" : "added to the row's start";
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
        if (arrangement_[axis].on == direction)
            axes.push_back(axis);
    return axes.empty() ? "" : fmt::format("{} {}", axes.size() == 1 ? "axis" : "axes", fmt::join(axes, ", "));
}

std::optional<std::uint64_t> Grid::indexAt(CellPosition cell) const {
    const auto down = rows_.offsetAt(cell.row);
    const auto across = columns_.offsetAt(cell.column);
    if (!down || !across || sliceOffset_ + *down + *across >= elements_)
        return std::nullopt;
    return sliceOffset_ + *down + *across;
}

std::optional<CellPosition> Grid::cellOf(std::uint64_t index) const {
    const CellPosition cell{rows_.positionOf(index), columns_.positionOf(index)};
    return indexAt(cell) == index ? std::optional(cell) : std::nullopt;
}

std::uint64_t Grid::neighbour(std::uint64_t index, int down, int right) const {
    auto cell = cellOf(index);
    // A step before the first cell wraps around to a position past the last.
    while (cell && cell->row < rows_.length() && cell->column < columns_.length()) {
        cell->row += static_cast<std::uint64_t>(down);
        cell->column += static_cast<std::uint64_t>(right);
        if (const auto found = indexAt(*cell))
            return *found;
    }
    return index;
}

} // namespace sleuth

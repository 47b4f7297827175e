#pragma once

#include "core/tensor/element_set.h"
#include "core/tensor/shape.h"

#include <optional>
#include <string>
#include <vector>

namespace sleuth {

/// Where one axis of a tensor goes on the screen.
struct AxisPlace {
    enum class On { Rows, Columns, Slider };

    On on = On::Slider;
    /// The slice that a slider shows.
    std::uint64_t at = 0;

    bool operator==(const AxisPlace&) const = default;
};

using Arrangement = std::vector<AxisPlace>;

/// The last two axes form a matrix, small axes before them become facets, and the rest get sliders.
[[nodiscard]] Arrangement defaultArrangement(const Shape& shape);

/// Moves the sliders to the slice that holds an element.
[[nodiscard]] Arrangement slicedAt(Arrangement arrangement, const Shape& shape, std::uint64_t index);

/// For each of `buckets` equal stretches of an axis, whether any of `elements` lies in it.
[[nodiscard]] std::vector<bool> affectedSlices(const Shape& shape, std::size_t axis, const ElementSet& elements,
                                               std::size_t buckets);

/// The rows or the columns of a grid: nested axes, the last innermost, with wider gaps further out.
class Lane {
public:
    struct Axis {
        std::uint64_t size = 1;
        /// In elements.
        std::uint64_t stride = 1;
        /// In cells, with the gap.
        std::uint64_t pitch = 1;
    };
    struct Tick {
        std::uint64_t position = 0;
        std::string label;
    };

    Lane() = default;
    /// Sets the pitches. Labels show coordinates times `labelFactor`.
    explicit Lane(std::vector<Axis> axes, std::uint64_t labelFactor = 1);

    [[nodiscard]] std::uint64_t length() const { return length_; }
    /// How many cells from a facet's start show consecutive elements.
    [[nodiscard]] std::uint64_t stretch() const;
    /// This lane's share of the row-major index; nothing in a gap or past the end.
    [[nodiscard]] std::optional<std::uint64_t> offsetAt(std::uint64_t position) const;
    [[nodiscard]] std::uint64_t positionOf(std::uint64_t index) const;
    /// Round coordinates between two positions, at least `spacing` cells apart.
    [[nodiscard]] std::vector<Tick> ticks(double first, double last, double spacing) const;
    [[nodiscard]] std::string labelAt(std::uint64_t position) const;

private:
    std::vector<Axis> axes_;
    std::uint64_t length_ = 1;
    std::uint64_t labelFactor_ = 1;
};

struct CellPosition {
    std::uint64_t row = 0;
    std::uint64_t column = 0;

    auto operator<=>(const CellPosition&) const = default;
};

/// One slice of a tensor, laid out in two dimensions. A long vector wraps into rows.
class Grid {
public:
    Grid() = default;
    /// Requires at least one element, and a place for each axis.
    Grid(Shape shape, Arrangement arrangement);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] const Lane& rows() const { return rows_; }
    [[nodiscard]] const Lane& columns() const { return columns_; }
    [[nodiscard]] std::uint64_t elements() const { return elements_; }
    /// Such as "axes 0, 2". Empty if no axis runs that way.
    [[nodiscard]] std::string titleOf(AxisPlace::On direction) const;

    /// Nothing in a gap or outside the grid.
    [[nodiscard]] std::optional<std::uint64_t> indexAt(CellPosition cell) const;
    /// Nothing if the element lies in another slice.
    [[nodiscard]] std::optional<CellPosition> cellOf(std::uint64_t index) const;
    /// The next element in a direction, across gaps; `index` itself at the edge.
    [[nodiscard]] std::uint64_t neighbour(std::uint64_t index, int down, int right) const;

private:
    Shape shape_;
    Arrangement arrangement_;
    Lane rows_;
    Lane columns_;
    std::uint64_t elements_ = 1;
    std::uint64_t sliceOffset_ = 0;
    bool wraps_ = false;
};

} // namespace sleuth

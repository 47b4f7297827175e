#include "core/present/heatmap/camera.h"
#include "core/present/heatmap/heatmap.h"
#include "tests/view/values.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace sleuth {
namespace {

using On = AxisPlace::On;

constexpr float inf = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

Grid gridOf(const Shape& shape) {
    return {shape, defaultArrangement(shape)};
}

std::vector<Shade> shadesOf(const Layer& layer, std::size_t count) {
    std::vector<Shade> shades(count);
    layer.shade(0, shades);
    return shades;
}

/// The same marks, but without the list of them that lets a picture keep points.
Layer densely(Layer layer) {
    layer.marked = nullptr;
    return layer;
}

TEST(Grid, ShowsEveryElementExactlyOnce) {
    for (const Shape& shape : std::vector<Shape>{{}, {5}, {103}, {3, 4}, {2, 3, 4}, {2, 3, 1, 5}, {3, 2, 50, 30}}) {
        const Grid grid = gridOf(shape);
        std::multiset<std::uint64_t> seen;
        for (std::uint64_t row = 0; row < grid.rows().length(); ++row) {
            for (std::uint64_t column = 0; column < grid.columns().length(); ++column) {
                if (const auto index = grid.indexAt({row, column})) {
                    seen.insert(*index);
                    ASSERT_EQ(grid.cellOf(*index), (CellPosition{row, column})) << shapeText(shape);
                }
            }
        }
        EXPECT_EQ(seen.size(), elementCount(shape)) << shapeText(shape);
    }
}

TEST(Grid, SlicesAndStepsAcrossGaps) {
    const Shape shape{7, 2, 2, 3};
    const Grid grid(shape, slicedAt({{On::Slider}, {On::Columns}, {On::Rows}, {On::Columns}}, shape, 62));
    EXPECT_EQ(grid.indexAt({0, 0}), 60U);
    EXPECT_EQ(grid.indexAt({0, 3}), std::nullopt);
    EXPECT_EQ(grid.cellOf(59), std::nullopt);
    EXPECT_EQ(grid.neighbour(62, 0, 1), 66U);
    EXPECT_EQ(grid.neighbour(60, -1, 0), 60U);
    EXPECT_EQ(grid.columns().labelAt(5), "1,1");
}

TEST(Grid, MarksTheSlicesThatHoldASuspect) {
    EXPECT_EQ(affectedSlices({4, 3}, 0, {{5, 7}}, 4), (std::vector{false, true, true, false}));
    EXPECT_EQ(affectedSlices({4, 3}, 1, {{5, 7}}, 3), (std::vector{true, false, true}));
}

TEST(Picture, KeepsALoneCellInItsPlaceAtEveryZoom) {
    for (const Shape& shape : std::vector<Shape>{{1001, 777}, {3, 200'001}, {200'001, 3}}) {
        const std::uint64_t bad = elementCount(shape) - shape[1] - 2;
        const Layer layer = markLayer({{{{bad, bad + 1}}, Shade::Differs}}, Shade::Same);
        const CellPosition cell{bad / shape[1], bad % shape[1]};
        for (const Picture& picture : {Picture(gridOf(shape), layer), Picture(gridOf(shape), densely(layer))}) {
            Camera camera;
            camera.frame(shape[0], shape[1]);
            camera.setRoom(90, 70);
            for (const double cellSize : {0.0, 0.01, 0.3, 5.0}) {
                camera.reveal(cell, cellSize);
                const Blocks rows = camera.rows().blocks(1);
                const Blocks columns = camera.columns().blocks(1);
                const std::vector<Shade> shades = picture.reduce(rows, columns);
                const Blocks row{cell.row >> rows.shift, 1, rows.shift};
                const Blocks column{cell.column >> columns.shift, 1, columns.shift};
                ASSERT_LE(shades.size(), 92U * 72U);
                EXPECT_EQ(std::ranges::count(shades, Shade::Differs), 1);
                EXPECT_EQ(shades.at((row.first - rows.first) * columns.count + column.first - columns.first),
                          Shade::Differs);
                EXPECT_EQ(picture.worstCellIn(row, column), cell);
            }
        }
    }
}

TEST(Picture, PointsAndLevelsAgreeOnGaps) {
    for (const Shape& shape : std::vector<Shape>{{2, 3, 5, 7}, {103}}) {
        const Layer layer = markLayer({{{{40, 41}}, Shade::Differs}}, Shade::Same);
        const Grid grid = gridOf(shape);
        const Blocks rows{0, grid.rows().length()};
        const Blocks columns{0, grid.columns().length()};
        EXPECT_EQ(Picture(grid, layer).reduce(rows, columns), Picture(grid, densely(layer)).reduce(rows, columns));
    }
}

TEST(Picture, DrawsAHugeSparseTensorWithoutDensifyingIt) {
    const TensorValue value{{1 << 20, 1 << 20},
                            "sparse_coo",
                            arrayOf<float>("float32", {2}, {1, notANumber}),
                            {{"indices", arrayOf<std::int64_t>("int64", {2, 2}, {0, 900'000, 0, 5})}}};
    const Picture picture(gridOf(value.shape), valueLayer(value, ComplexPart::Real, {}));
    EXPECT_EQ(picture.reduce({0, 2, 19}, {0, 2, 19}),
              (std::vector{Shade::LastStep, Shade::NotStored, Shade::NotANumber, Shade::NotStored}));
}

TEST(Camera, ZoomsAroundTheAnchorAndStaysOnTheGrid) {
    Camera camera;
    camera.frame(1000, 1000);
    camera.setRoom(500, 500);
    camera.zoomBy(4, 100, 0);
    EXPECT_DOUBLE_EQ(camera.columns().first + 350 / camera.columns().cellSize, 700);
    camera.panBy(-1e9, 1e9);
    EXPECT_DOUBLE_EQ(camera.columns().last, 1000);
    EXPECT_DOUBLE_EQ(camera.rows().first, 0);
    camera.zoomBy(0.001);
    EXPECT_DOUBLE_EQ(camera.columns().pixels(), 500);
}

TEST(Layer, ValuesOffTheScaleNeverTakeAnOrdinaryColour) {
    const TensorValue value = floats({0, 1, 1e30F, -1, inf, -inf, notANumber});
    EXPECT_EQ(shadesOf(valueLayer(value, ComplexPart::Real, {}), 7),
              (std::vector{Shade::FirstStep, Shade::LastStep, Shade::AboveRange, Shade::BelowRange, Shade::PlusInfinity,
                           Shade::MinusInfinity, Shade::NotANumber}));
    const Scale fitted = fitScale(floats({-2, 1, inf, notANumber}), ComplexPart::Real);
    EXPECT_EQ(fitted, (Scale{Scale::Kind::Signed, -2, 2}));
    EXPECT_GT(fitted.shadeOf(-2), fitted.shadeOf(1));
    EXPECT_EQ(fitted.placeOf(fitted.shadeOf(-2)), 0);
}

TEST(Layer, ADifferenceOfZeroIsStillADifference) {
    const Layer layer =
        differenceLayer(floats({0, 1, notANumber, 1}), floats({-0.0F, 1, notANumber, notANumber}), Metric::Absolute);
    EXPECT_EQ(shadesOf(layer, 4), (std::vector{Shade::Differs, Shade::Same, Shade::Same, Shade::NotANumber}));
    EXPECT_THROW((void)differenceLayer(floats({0}), floats({0, 0}), Metric::Bits), std::invalid_argument);
}

TEST(Layer, CountsTheRunsThatDiffer) {
    const TensorValue one = floats({0, 1, 1});
    const TensorValue two = floats({0, 0, 2});
    const Layer layer = spreadLayer(floats({0, 0, 0}), {&one, &two});
    EXPECT_EQ(layer.text(0) + layer.text(1) + layer.text(2), "012");
    EXPECT_EQ(shadesOf(layer, 3), (std::vector{Shade::Same, Shade::FirstStep, Shade::LastStep}));
}

TEST(Metric, HandlesNegativesZerosAndInfinities) {
    const auto between = [](Metric metric, float reference, float other) {
        return distance(metric, DType("float32", 4), bytesOf(reference), bytesOf(other));
    };
    EXPECT_EQ(between(Metric::Relative, -4, -3), 0.25);
    EXPECT_EQ(between(Metric::Relative, 0, 1), inf);
    EXPECT_EQ(between(Metric::Relative, inf, 1), inf);
    EXPECT_EQ(between(Metric::Absolute, inf, inf), 0);
    EXPECT_TRUE(std::isnan(between(Metric::Ulp, 1, notANumber)));
    EXPECT_EQ(between(Metric::Ulp, 1, std::nextafter(1.0F, 2.0F)), 1);
    EXPECT_EQ(between(Metric::Ulp, -1e-45F, 1e-45F), 2);
    EXPECT_EQ(between(Metric::Bits, 0, -0.0F), 1);
    const std::int64_t large = -(std::int64_t{1} << 62);
    EXPECT_EQ(distance(Metric::Absolute, DType("int64", 8), bytesOf(large), bytesOf(large + 1)), 1);
}

TEST(Suspects, AreVisitedInOrderAndRoundTheEnds) {
    const ElementSet suspects{{2, 4}, {9, 10}};
    for (const auto& [from, next, previous] :
         {std::array<std::uint64_t, 3>{0, 2, 9}, {2, 3, 9}, {3, 9, 2}, {6, 9, 3}, {9, 2, 3}}) {
        EXPECT_EQ(nextSuspect(suspects, from, false), next) << from;
        EXPECT_EQ(nextSuspect(suspects, from, true), previous) << from;
    }
    EXPECT_EQ(nextSuspect({}, 0, false), std::nullopt);
}

} // namespace
} // namespace sleuth

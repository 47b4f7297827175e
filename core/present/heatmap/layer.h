#pragma once

#include "core/model/case.h"
#include "core/present/heatmap/metric.h"
#include "core/present/heatmap/shade.h"

#include <functional>
#include <span>

namespace sleuth {

/// One way of colouring a capture's elements. Making one may read every element; using one is cheap and thread-safe.
struct Layer {
    /// Shades consecutive elements.
    std::function<void(std::uint64_t first, std::span<Shade> shades)> shade;
    /// What to write into an element's cell. May be unset.
    std::function<std::string(std::uint64_t index)> text;
    /// If set, every other element has the `background` shade.
    std::shared_ptr<const ElementSet> marked;
    Shade background = Shade::NotStored;
    std::optional<Scale> scale;
};

struct Mark {
    ElementSet elements;
    Shade shade = Shade::Differs;
};

/// Where marks overlap, the worst shows.
[[nodiscard]] Layer markLayer(std::vector<Mark> marks, Shade background);

[[nodiscard]] Layer causeLayer(const CaptureReport& report);

/// In how many of `others` each element differs from `reference`. Those that cannot be paired are not counted.
[[nodiscard]] Layer spreadLayer(const TensorValue& reference, const std::vector<const TensorValue*>& others);

/// Which number stands for a complex element. Other elements are their own real part.
enum class ComplexPart { Real, Imaginary, Magnitude, Phase };

/// Covers the finite values.
[[nodiscard]] Scale fitScale(const TensorValue& value, ComplexPart part);

[[nodiscard]] Layer valueLayer(const TensorValue& value, ComplexPart part, const Scale& scale);

/// Throws std::invalid_argument if the elements cannot be paired.
[[nodiscard]] Layer differenceLayer(const TensorValue& reference, const TensorValue& other, Metric metric);

} // namespace sleuth

#include "core/present/heatmap/layer.h"

#include "core/present/heatmap/distance_layer.h"
#include "core/present/words/numbers.h"
#include "core/tensor/compare.h"
#include "core/tensor/sparse.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace sleuth {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Calls `visit` with the distance from `first` of each of the `count` elements from there that is in the set.
template <typename Visitor>
void forEachWithin(const ElementSet& set, std::uint64_t first, std::size_t count, const Visitor& visit) {
    for (const auto range : set.ranges(first)) {
        if (range.begin >= first + count)
            break;
        for (std::uint64_t index = range.begin; index < std::min(first + count, range.end); ++index)
            visit(index - first);
    }
}

std::shared_ptr<const ElementSet> storedElements(const TensorValue& sparse) {
    std::vector<std::uint64_t> positions = locateStoredValues(sparse).positions;
    std::ranges::sort(positions);
    auto stored = std::make_shared<ElementSet>();
    for (const std::uint64_t position : positions)
        stored->append(position);
    return stored;
}

} // namespace

Layer markLayer(std::vector<Mark> marks, Shade background) {
    auto all = std::make_shared<ElementSet>();
    for (const Mark& mark : marks)
        *all = *all | mark.elements;
    const auto shared = std::make_shared<const std::vector<Mark>>(std::move(marks));
    const auto shade = [shared, background](std::uint64_t first, std::span<Shade> shades) {
        std::ranges::fill(shades, background);
        for (const Mark& mark : *shared)
            forEachWithin(mark.elements, first, shades.size(),
                          [&](std::size_t at) { shades[at] = std::max(shades[at], mark.shade); });
    };
    return {.shade = shade, .marked = all, .background = background};
}

Layer causeLayer(const CaptureReport& report) {
    std::vector<Mark> marks;
    for (const Finding& finding : report.findings)
        marks.push_back({finding.elements, shadeOf(finding.cause)});
    for (const Finding& finding : report.noted)
        marks.push_back({finding.elements, finding.cause == Cause::NonFinite ? shadeOf(finding.cause) : Shade::Noted});
    return markLayer(std::move(marks), Shade::NoFinding);
}

Layer spreadLayer(const TensorValue& reference, const std::vector<const TensorValue*>& others) {
    const auto differences = std::make_shared<std::vector<ElementSet>>();
    auto all = std::make_shared<ElementSet>();
    int paired = 0;
    for (const TensorValue* other : others) {
        ValueDifference difference = compareBits(reference, *other);
        paired += difference.reshaped ? 0 : 1;
        *all = *all | difference.elements;
        differences->push_back(std::move(difference.elements));
    }
    if (paired == 0)
        throw std::invalid_argument("no other run has elements that can be paired with these");
    const Scale scale{Scale::Kind::Linear, 1, static_cast<double>(paired)};
    const auto shade = [differences, scale](std::uint64_t first, std::span<Shade> shades) {
        std::vector<int> counts(shades.size());
        for (const ElementSet& set : *differences)
            forEachWithin(set, first, shades.size(), [&](std::size_t at) { ++counts[at]; });
        std::ranges::transform(counts, shades.begin(),
                               [&](int count) { return count == 0 ? Shade::Same : scale.shadeOf(count); });
    };
    const auto text = [differences](std::uint64_t index) {
        return std::to_string(
            std::ranges::count_if(*differences, [&](const ElementSet& set) { return set.contains(index); }));
    };
    return {shade, text, all, Shade::Same, scale};
}

Scale fitScale(const TensorValue& value, ComplexPart part) {
    double low = infinity;
    double high = -infinity;
    forEachNumber(value, part, [&](double number) {
        if (std::isfinite(number)) {
            low = std::min(low, number);
            high = std::max(high, number);
        }
    });
    return low <= high ? Scale::spanning(low, high) : Scale{};
}

Layer valueLayer(const TensorValue& value, ComplexPart part, const Scale& scale) {
    const auto reader = std::make_shared<const ElementReader>(value);
    const auto shade = [reader, dtype = value.dtype(), part, scale](std::uint64_t first, std::span<Shade> shades) {
        for (Shade& each : shades) {
            const auto element = reader->bytesAt(first++);
            const auto number = element.empty() ? std::nullopt : dtype.decode(element);
            each = number ? scale.shadeOf(partOf(*number, part)) : element.empty() ? Shade::NotStored : Shade::Opaque;
        }
    };
    const auto text = [reader](std::uint64_t index) {
        return reader->bytesAt(index).empty() ? "" : reader->textAt(index);
    };
    return {shade, text, value.isSparse() ? storedElements(value) : nullptr, Shade::NotStored, scale};
}

Layer differenceLayer(const TensorValue& reference, const TensorValue& other, Metric metric) {
    ValueDifference difference = compareBits(reference, other);
    if (difference.reshaped)
        throw std::invalid_argument("the shape, dtype or sparse structure differs, so elements cannot be paired");
    // Zero where there is no distance to give: a zero's sign, a mask or a scale differs, or only one run stores it.
    const auto measure = [left = std::make_shared<const ElementReader>(reference),
                          right = std::make_shared<const ElementReader>(other), dtype = reference.dtype(),
                          metric](std::uint64_t index) {
        const auto ours = left->bytesAt(index);
        const auto theirs = right->bytesAt(index);
        const bool measurable = metric == Metric::Bits || dtype.kind() != DType::Kind::Opaque;
        return ours.empty() || theirs.empty() || !measurable ? 0 : distance(metric, dtype, ours, theirs);
    };
    return distanceLayer(std::move(difference.elements), measure, metric, reference.dtype());
}

Layer distanceLayer(ElementSet elements, const std::function<double(std::uint64_t)>& measure, Metric metric,
                    const DType& dtype) {
    const auto differing = std::make_shared<const ElementSet>(std::move(elements));
    Scale scale{Scale::Kind::Linear, 1, 8.0 * static_cast<double>(dtype.bytes())};
    if (metric != Metric::Bits) {
        scale = {Scale::Kind::Logarithmic, infinity, 0};
        forEachWithin(*differing, 0, SIZE_MAX, [&](std::uint64_t index) {
            if (const double size = measure(index); size > 0 && size < infinity) {
                scale.low = std::min(scale.low, size);
                scale.high = std::max(scale.high, size);
            }
        });
    }
    const auto shade = [differing, measure, scale](std::uint64_t first, std::span<Shade> shades) {
        std::ranges::fill(shades, Shade::Same);
        forEachWithin(*differing, first, shades.size(), [&](std::size_t at) {
            const double size = measure(first + at);
            shades[at] = size == 0 ? Shade::Differs : scale.shadeOf(size);
        });
    };
    const auto text = [measure](std::uint64_t index) {
        const double size = measure(index);
        return size == 0 ? "" : std::isnan(size) ? "nan" : fmt::format("{:.4g}", size);
    };
    return {shade, text, differing, Shade::Same, scale.high > 0 ? std::optional(scale) : std::nullopt};
}

} // namespace sleuth

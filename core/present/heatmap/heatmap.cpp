#include "core/present/heatmap/heatmap.h"

#include "core/engine/answers/expected.h"
#include "core/present/heatmap/expected_layer.h"
#include "core/present/words/short_names.h"
#include "core/present/words/subject.h"
#include "core/tensor/sparse.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace sleuth {
namespace {

constexpr std::array metricNames{"Bits that differ between", "Absolute difference between",
                                 "Relative difference between", "Representable numbers (ULP) between"};
constexpr std::uint64_t longestUprightColumn = 100;
constexpr std::array partNames{"real part", "imaginary part", "magnitude", "phase"};

const TensorValue& valueIn(const Run& run, const std::string& name) {
    if (const Capture* capture = run.find(name))
        return capture->value;
    throw std::invalid_argument(fmt::format("{} never captured it; that run {}", runLabel(run), describe(run.outcome)));
}

/// Where the stored numbers are not quite what the script would print.
std::string caveat(const TensorValue& value) {
    if (!value.isSparse())
        return value.parts.empty()            ? ""
               : value.parts.contains("mask") ? " The mask is not applied."
                                              : " These are the stored integers, not scaled.";
    SparsePositions located = locateStoredValues(value);
    if (!located.malformed.empty())
        throw std::invalid_argument("its sparse indices are malformed: " + located.malformed);
    std::ranges::sort(located.positions);
    const bool repeats = std::ranges::adjacent_find(located.positions) != located.positions.end();
    return repeats ? " Of entries with equal indices, only the first is shown." : "";
}

/// "out[3, :, :]", so that a saved picture says what it is of.
std::string sliceName(const std::string& name, const Arrangement& arrangement) {
    std::vector<std::string> subscripts;
    bool sliced = false;
    for (const AxisPlace& place : arrangement) {
        sliced |= place.on == AxisPlace::On::Slider;
        subscripts.push_back(place.on == AxisPlace::On::Slider ? std::to_string(place.at) : ":");
    }
    return fmt::format("{}{}", shortName(name), sliced ? fmt::format("[{}]", fmt::join(subscripts, ", ")) : "");
}

std::string unpairedFindings(const CaptureReport& report) {
    std::string text;
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            if (finding.elements.empty())
                text += fmt::format(" No cell can show that {}.", describe(finding, report.capture));
    return text;
}

/// For a layer whose colours are not one run's.
Layer withValues(Layer layer, const HeatmapRequest& request, std::string& caption) {
    const Capture& capture = request.report->capture;
    const Capture* shown = request.run->find(capture.name);
    if (shown && shown->value.shape == capture.value.shape && !shown->value.isSparse()) {
        layer.text = valueLayer(shown->value, request.part, {}).text;
        caption += fmt::format(" Numbers are from {}.{}", runLabel(*request.run), caveat(shown->value));
    }
    return layer;
}

Layer causesWithValues(const HeatmapRequest& request, std::string& caption) {
    caption = subjectWordsFor(*request.found).mapCaption;
    Layer layer = withValues(causeLayer(*request.report), request, caption);
    caption += unpairedFindings(*request.report);
    return layer;
}

Layer spread(const HeatmapRequest& request, std::string& caption) {
    const std::string& name = request.report->capture.name;
    const TensorValue& reference = valueIn(*request.reference, name);
    std::vector<const TensorValue*> others;
    for (const RunPtr& run : comparableRuns(*request.found))
        if (const Capture* capture = run->find(name); capture && run != request.reference)
            others.push_back(&capture->value);
    caption = fmt::format("How many of {} other runs differ from {}.{}", others.size(), runLabel(*request.reference),
                          unpairedFindings(*request.report));
    return spreadLayer(reference, others);
}

Layer values(const HeatmapRequest& request, std::string& caption) {
    const std::string& name = request.report->capture.name;
    const TensorValue& value = valueIn(*request.run, name);
    const bool isComplex = value.dtype().kind() == DType::Kind::Complex;
    const ComplexPart part = isComplex ? request.part : ComplexPart::Real;
    caption = fmt::format(
        "Values in {}{}.{}", runLabel(*request.run),
        isComplex ? fmt::format(", coloured by {}", partNames.at(static_cast<std::size_t>(part))) : "", caveat(value));
    const Capture* reference = request.reference->find(name);
    return valueLayer(value, part,
                      request.scale ? *request.scale : fitScale(reference ? reference->value : value, part));
}

Layer difference(const HeatmapRequest& request, std::string& caption) {
    const std::string& name = request.report->capture.name;
    const TensorValue& value = valueIn(*request.run, name);
    caption = fmt::format("{} {} and {}.{}", metricNames.at(static_cast<std::size_t>(request.metric)),
                          runLabel(*request.run), runLabel(*request.reference), caveat(value));
    if (const auto& expected = request.report->capture.expected; expected && isExpectedRun(*request.reference)) {
        if (const Tolerance allowed = toleranceFor(value, *expected); allowed != Tolerance{})
            caption += fmt::format(" Allowed: rtol {:g}, atol {:g}.", allowed.relative, allowed.absolute);
        return expectedLayer(*expected, value, request.metric);
    }
    return differenceLayer(valueIn(*request.reference, name), value, request.metric);
}

Layer definedness(const HeatmapRequest& request, std::string& caption) {
    const Definedness* checked = definednessOf(*request.found, *request.report);
    if (!checked)
        throw std::invalid_argument("memcheck did not check this capture");
    caption = "Where Valgrind saw garbage flow in.";
    return withValues(markLayer({{checked->undefined, Shade::Undefined}}, Shade::Defined), request, caption);
}

bool hasRowLabels(const Capture& capture) {
    return capture.labels && capture.labels->rows && capture.value.shape.size() == 1 &&
           capture.labels->rows->shape == capture.value.shape;
}

} // namespace

const Capture& withLabelsOf(const Run& run, const Capture& capture) {
    const Capture* own = run.find(capture.name);
    return own && own->value.shape == capture.value.shape && hasRowLabels(*own) ? *own : capture;
}

Arrangement arrangementOf(const Capture& capture, const Arrangement& chosen) {
    const bool isUpright = hasRowLabels(capture) && capture.value.shape[0] <= longestUprightColumn;
    return isUpright ? Arrangement{{AxisPlace::On::Rows}} : chosen;
}

Heatmap makeHeatmap(const HeatmapRequest& request, const std::stop_token& stop) {
    const Capture& capture = request.report->capture;
    const bool ofCase = request.kind == LayerKind::Cause || request.kind == LayerKind::Definedness;
    const Shape& shape =
        ofCase ? capture.value.shape
               : valueIn(request.kind == LayerKind::Spread ? *request.reference : *request.run, capture.name).shape;
    if (elementCount(shape) == 0)
        throw std::invalid_argument("it has no elements");

    Heatmap heatmap;
    constexpr std::array makers{causesWithValues, spread, values, difference, definedness};
    Layer layer = makers.at(static_cast<std::size_t>(request.kind))(request, heatmap.caption);
    const bool sameShape = shape == capture.value.shape;
    const Arrangement arrangement = sameShape ? arrangementOf(capture, request.arrangement) : defaultArrangement(shape);
    const Grid grid(shape, arrangement);
    heatmap.caption = sliceName(capture.name, arrangement) + ": " + heatmap.caption;
    heatmap.picture = std::make_shared<const Picture>(grid, std::move(layer), stop);
    if (const Capture& labelled = withLabelsOf(*request.run, capture); sameShape && hasRowLabels(labelled))
        heatmap.column = std::make_shared<const Capture>(labelled);
    if (!sameShape)
        heatmap.caption += fmt::format(" In that run its shape is {}.", shapeText(shape));
    else
        heatmap.causes = request.kind == LayerKind::Cause
                             ? heatmap.picture
                             : std::make_shared<const Picture>(grid, causeLayer(*request.report), stop);
    return heatmap;
}

std::vector<RunPtr> comparableRuns(const Case& found) {
    std::map<int, RunPtr> byNumber;
    for (const RunPtr& run : found.runs)
        if (!run->conditions.isAuxiliary() || run->conditions.instruments.reusesBlocks)
            byNumber[run->number] = run;
    forEachFinding(found, [&](const auto& finding) {
        for (const RunPtr& run : {finding.example.reference, finding.example.varied})
            byNumber[run->number] = run;
    });
    std::vector<RunPtr> runs;
    runs.reserve(byNumber.size());
    for (const auto& [number, run] : byNumber)
        runs.push_back(run);
    return runs;
}

const Definedness* definednessOf(const Case& found, const CaptureReport& report) {
    const Definedness* checked = found.memcheck ? found.memcheck->find(report.capture.name) : nullptr;
    return checked && checked->bits.shape == report.capture.value.shape ? checked : nullptr;
}

ElementSet suspectElements(const Case& found, const CaptureReport& report) {
    const Definedness* checked = definednessOf(found, report);
    ElementSet all = checked ? checked->undefined : ElementSet();
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            all = all | finding.elements;
    return all;
}

std::optional<std::uint64_t> nextSuspect(const ElementSet& suspects, std::optional<std::uint64_t> from,
                                         bool backwards) {
    const auto found = !from ? std::nullopt : backwards ? suspects.previous(*from) : suspects.next(*from + 1);
    return found ? found : backwards ? suspects.previous(UINT64_MAX) : suspects.next(0);
}

std::string placeAmongSuspects(const ElementSet& suspects, std::uint64_t element) {
    const std::uint64_t count = suspects.count();
    const std::string all = fmt::format("{} marked cell{}", count, count == 1 ? "" : "s");
    if (!suspects.contains(element))
        return count == 0 ? "" : all;
    return fmt::format("{} of {}", (suspects & ElementSet{{0, element + 1}}).count(), all);
}

std::string runLabel(const Run& run) {
    if (isExpectedRun(run))
        return "the expected answer";
    return fmt::format("run {} ({})", run.number, conditionsText(run));
}

} // namespace sleuth

#include "core/present/heatmap/expected_layer.h"

#include "core/engine/answers/expected.h"
#include "core/present/heatmap/distance_layer.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace sleuth {
namespace {

/// Real runs count from 1.
constexpr int expectedRunNumber = -1;

double distanceOfValues(Metric metric, std::complex<double> answer, std::complex<double> result) {
    const double absolute = std::abs(result - answer);
    return metric == Metric::Relative && absolute > 0 && std::isfinite(absolute) ? absolute / std::abs(answer)
                                                                                 : absolute;
}

} // namespace

RunPtr expectedAsRun(const CaptureReport& report) {
    Capture capture = report.capture;
    if (!capture.expected)
        return nullptr;
    capture.value = capture.expected->value;
    const auto run = std::make_shared<Run>();
    run->number = expectedRunNumber;
    run->add(std::move(capture));
    return run;
}

bool isExpectedRun(const Run& run) {
    return run.number == expectedRunNumber;
}

Layer expectedLayer(const Expectation& expected, const TensorValue& value, Metric metric) {
    ValueDifference difference = compareWithAnswer(value, expected);
    if (difference.reshaped)
        throw std::invalid_argument(fmt::format("the expected answer has shape {} and layout {}, so elements cannot be "
                                                "paired",
                                                shapeText(expected.value.shape), expected.value.layout));
    const DType& answerType = expected.value.dtype();
    if (answerType != value.dtype() && (metric == Metric::Bits || metric == Metric::Ulp))
        throw std::invalid_argument(fmt::format(
            "the expected answer is {}, so only absolute and relative differences can be given", answerType.name()));
    const auto measure = [answers = std::make_shared<const ElementReader>(expected.value),
                          results = std::make_shared<const ElementReader>(value), answerType, dtype = value.dtype(),
                          metric](std::uint64_t index) -> double {
        const auto answerBytes = answers->bytesAt(index);
        const auto resultBytes = results->bytesAt(index);
        if (answerBytes.empty() || resultBytes.empty())
            return 0;
        const auto answer = answerType.decode(answerBytes);
        const auto result = dtype.decode(resultBytes);
        if (!answer || !result)
            return 0;
        return answerType == dtype ? distance(metric, dtype, answerBytes, resultBytes)
                                   : distanceOfValues(metric, *answer, *result);
    };
    return distanceLayer(std::move(difference.elements), measure, metric, value.dtype());
}

} // namespace sleuth

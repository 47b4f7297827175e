#pragma once

#include "core/model/case.h"
#include "core/tensor/compare.h"
#include "core/tensor/default_tolerance.h"

namespace sleuth {

/// Holds each capture of a concluded case against the answer that its probe gave. Elements that differ from it, and
/// have no other fault, become a finding with the cause Wrong, whose example has the baseline twice. Has it judged
/// again.
void checkProbedAnswers(Case& found);

/// An expected answer from outside the scenario.
struct NamedAnswer {
    std::string name;
    TensorValue value;
    /// The name is only that of its file. If no capture has it, the answer is to the scenario's only result.
    bool nameIsGuess = false;
    /// If set, it wins over the one for all answers.
    std::optional<Tolerance> tolerance;
};

/// The same for answers that come later. One that matches no capture keeps the case from passing.
/// Where a probe gave an answer too, both must hold.
void checkAnswers(Case& found, const std::vector<NamedAnswer>& answers, const GivenTolerance& tolerance);

/// The one that was given with the answer, or else the default.
[[nodiscard]] Tolerance toleranceFor(const TensorValue& result, const Expectation& answer);

[[nodiscard]] ValueDifference compareWithAnswer(const TensorValue& result, const Expectation& answer);

/// "[1, 2] is 0 and should be 7 (rtol 0, atol 0)", or the two shapes. Empty if the capture has no expected answer.
[[nodiscard]] std::string describeWrongValue(const Finding& finding, const Capture& capture);

} // namespace sleuth

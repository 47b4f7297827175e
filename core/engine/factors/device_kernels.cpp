#include "core/engine/factors/device_kernels.h"

#include "core/engine/factors/audit.h"
#include "core/engine/origins/symbols.h"
#include "core/engine/plan/proof.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

constexpr std::size_t mostKernelsNamed = 4;

bool isOnDevice(const Deviation& deviation) {
    return deviation.device != "cpu";
}

bool usesDevice(const Run& run) {
    return std::ranges::any_of(run.devices, [](const auto& entry) { return entry.first != "cpu"; }) ||
           std::ranges::any_of(run.captures, [](const Capture& capture) { return capture.device != "cpu"; });
}

Subjects unclaimedIn(const Evidence& evidence, const std::vector<Contrast>& contrasts) {
    Subjects subjects;
    for (const Contrast& contrast : contrasts)
        subjects.merge(evidence.comparer.compareWithNoise(contrast).subjects());
    std::erase_if(subjects, [&](const Subject& subject) { return evidence.claimed.contains(subject); });
    return subjects;
}

/// A second run is compared with the first at each operator, and goes on from the first one's values. Empty unless
/// the two then agree, since otherwise something else differs as well.
std::vector<Deviation> deviationsThatExplainAll(Experiment& experiment) {
    const auto watched = [&](StepWatch::Of kind) {
        return experiment.run(experiment.pinned().with({.stepWatch = StepWatch{kind}}));
    };
    const RunPtr recording = watched(StepWatch::Of::Recording);
    const RunPtr audit = watched(StepWatch::Of::Audit);
    return unclaimedIn(experiment.evidence, {{recording, audit}}).empty() ? audit->deviations
                                                                          : std::vector<Deviation>();
}

bool endsWithinRounding(const Evidence& evidence, const Contrast& runs, const Subjects& subjects) {
    RunDifference difference = evidence.comparer.compareWithNoise(runs);
    difference.keepOnly(subjects);
    return isWithinRounding(difference, runs);
}

/// Rounding that later steps have magnified hides what the fills do. So poisoned runs must be no further off than
/// equal ones are.
bool poisonAddsNothing(Experiment& experiment, const std::vector<Contrast>& equalRuns, const Subjects& subjects) {
    const auto endsClose = [&](const Contrast& runs) {
        return endsWithinRounding(experiment.evidence, runs, subjects);
    };
    if (std::ranges::all_of(equalRuns, endsClose))
        return true;
    // Text has no distance, and may only go along with captures.
    if (std::ranges::count(subjects, Subject::Kind::Capture, &Subject::kind) == 0)
        return false;
    std::vector<Conditions> poisoned;
    for (const Fill fill : {Fill::Nan, Fill::Large, Fill::LargeNegative, Fill::NearOne, Fill::Ones})
        poisoned.push_back(wholeHeap(fill, experiment.pinned()));
    const auto distanceIn = [](const Contrast& runs, const std::string& name) {
        const Capture* ours = runs.reference->find(name);
        const Capture* theirs = runs.varied->find(name);
        return ours && theirs ? largestDistance(ours->value, theirs->value) : HUGE_VAL;
    };
    return std::ranges::all_of(experiment.once(poisoned), [&](const RunPtr& run) {
        return std::ranges::all_of(subjects, [&](const Subject& subject) {
            if (subject.kind != Subject::Kind::Capture)
                return subject.kind == Subject::Kind::Text;
            double usual = 0;
            for (const Contrast& runs : equalRuns)
                usual = std::max(usual, distanceIn(runs, subject.captureName));
            return std::isfinite(usual) &&
                   distanceIn({experiment.baseline(), run}, subject.captureName) <= roundingMargin * usual;
        });
    });
}

/// With the verb, as in "aten::index_add_ at train.py:7 differs".
std::string nameKernels(const std::vector<Deviation>& deviations) {
    std::vector<std::string> names;
    for (const Deviation& deviation : deviations)
        if (std::string name = fmt::format("{} at {}", nameOperator(deviation), describe(deviation.at));
            std::ranges::count(names, name) == 0)
            names.push_back(std::move(name));
    const std::size_t named = std::min(names.size(), mostKernelsNamed);
    return fmt::format("{}{} {}", fmt::join(std::span(names).first(named), ", "),
                       named < names.size() ? fmt::format(" and {} more", names.size() - named) : "",
                       names.size() == 1 ? "differs" : "differ");
}

OriginPtr originAtKernel(const Deviation& deviation) {
    const BlockEvent call{deviation.at, sourceText(deviation.at), deviation.op};
    return std::make_shared<const Origin>(Origin{
        .cause = Cause::Scheduling,
        .allocated = call,
        .culprit = Culprit{call.at, call.source, call.op, FaultIn::Unknown,
                           "For equal bits in every run, call `torch.use_deterministic_algorithms(True)`."},
        .explanation = fmt::format("Given equal inputs, {} at {} rounds differently from run to run on the {} device.",
                                   nameOperator(deviation), describe(call.at), deviation.device)});
}

} // namespace

void claimKernelsThatRound(Experiment& experiment) {
    Evidence& evidence = experiment.evidence;
    if (!usesDevice(*experiment.baseline()))
        return;
    const std::vector<Contrast> contrasts = unexplainedContrasts(evidence);
    const Subjects subjects = unclaimedIn(evidence, contrasts);
    // A cause is rounding or a fault as a whole, and a race must stay a fault.
    if (subjects.empty() ||
        (experiment.hasEffect(Cause::Scheduling) && !evidence.factors.at(Cause::Scheduling).rounding))
        return;
    experiment.listener.stageBegan("Checking the device's kernels");
    const std::vector<Deviation> deviations = deviationsThatExplainAll(experiment);
    if (deviations.empty() || !std::ranges::all_of(deviations, isOnDevice))
        return;
    const Deviation& first = deviations[0];
    const auto farOff = isWithinRounding(first.dtype, first.distance, first.largest, first.scale)
                            ? std::ranges::find_if(deviations, isFarOff)
                            : deviations.begin();
    if (farOff != deviations.end())
        return experiment.note(say("kernel-far-off", nameOperator(*farOff), describe(farOff->at),
                                   describeDistance(*farOff), farOff->device));
    if (!poisonAddsNothing(experiment, contrasts, subjects))
        return;
    FactorEvidence& factor = evidence.factors[Cause::Scheduling];
    factor.rounding = true;
    factor.contrasts.insert(factor.contrasts.end(), contrasts.begin(), contrasts.end());
    experiment.claim(Cause::Scheduling, subjects);
    experiment.note(say("kernels-round", nameKernels(deviations)));
    if (first.at.known())
        evidence.origins.push_back({.origin = originAtKernel(first), .subjects = subjects});
}

} // namespace sleuth

#include "core/engine/factors/audit.h"

#include "core/model/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace sleuth {
namespace {

bool rounds(const Deviation& deviation) {
    return !deviation.unrepeatable &&
           isWithinRounding(deviation.dtype, deviation.distance, deviation.largest, deviation.scale);
}

/// Solvers and decompositions magnify rounding within one call, and those that choose may break a tie either way.
bool mayMagnify(const std::string& op) {
    static const std::regex names(
        "aten::_?(linalg_(?!vector_norm|cross).*|"
        "(svd|eig|symeig|qr|geqrf|lu|cholesky|lstsq|det|slogdet|logdet|unique|sort|topk|mode|multinomial|"
        "triangular_solve)(_.*|2)?|(arg|cum)?(max|min)|(nan)?median|kthvalue|(adaptive_|fractional_)?max_pool.d(_with_"
        "indices)?)");
    return std::regex_match(op, names);
}

Message tell(const Deviation& deviation, Cause cause) {
    return say("operator-far-off", nameOperator(deviation), describe(deviation.at), describeDistance(deviation),
               wordsFor(cause).dependsOn);
}

} // namespace

bool isFarOff(const Deviation& deviation) {
    const bool isScratch = deviation.dtype.name() == "uint8"; // As a recurrent layer's workspace is.
    const double share = deviation.dtype.epsilon() > 1e-4 ? 0.1 : 0.01;
    return !isScratch && !mayMagnify(deviation.op) &&
           !isWithinRounding(deviation.dtype, deviation.distance, deviation.largest, deviation.scale) &&
           deviation.distance > share * (deviation.largest + 0.01 * deviation.scale);
}

std::string nameOperator(const Deviation& deviation) {
    return deviation.op + (deviation.backward ? " in the backward pass" : "");
}

std::string describeDistance(const Deviation& deviation) {
    return std::isfinite(deviation.distance)
               ? fmt::format(" by {:.3g} among values up to {:.3g}", deviation.distance, deviation.largest)
               : "";
}

bool isWithinRounding(const TextChange& change) {
    return std::ranges::equal(wordsOf(change.reference), wordsOf(change.varied), [](auto reference, auto varied) {
        return hasTimeOfDay(reference) || isWithinRounding(reference, varied, 1);
    });
}

bool staysWithinRounding(const Experiment& experiment, const Contrast& contrast) {
    return isWithinRounding(experiment.compare(contrast), contrast);
}

bool isWithinRounding(const RunDifference& difference, const Contrast& contrast) {
    return !difference.outcome && difference.tests.empty() &&
           (!difference.text || isWithinRounding(*difference.text)) &&
           std::ranges::all_of(difference.captures, [&](const auto& entry) {
               const Capture* ours = contrast.reference->find(entry.first);
               const Capture* theirs = contrast.varied->find(entry.first);
               return ours && theirs && isWithinRounding(ours->value, theirs->value, 0);
           });
}

std::optional<bool> auditOperators(Experiment& experiment, RunPtr reference, Conditions varied) {
    if (!reference->libraries.contains("torch"))
        return std::nullopt;
    // No audit sees into compiled kernels. They get their own check, and the operators are audited in eager code.
    bool kernelsRound = false;
    if (reference->uses.contains(Cause::Compiled) && varied.runsCompiledCode()) {
        const Instruments check{.compileCheck = CompileCheck::Graphs};
        const std::vector<RunPtr> runs = experiment.once({varied.with(check), reference->conditions.eager()});
        const CompileReport& kernels = runs[0]->compiled;
        if (!kernels.faults.empty() && experiment.once(reference->conditions.with(check))->compiled.faults.empty())
            return false;
        if (!kernels.obstacles.empty() || !runs[0]->outcome.finished())
            return std::nullopt;
        kernelsRound = kernels.rounds;
        reference = runs[1];
        varied = varied.eager();
    }
    const bool isOfThreads = varied.cpuLevel() == reference->conditions.cpuLevel();
    if (isOfThreads) // It tries two threads as well, and stands in for the round on three, so it has that one's poison.
        varied = experiment.poison.addedTo(varied.with(Cause::Threads, std::max(3U, varied.threads())), Fill::Nan);
    else
        experiment.run(reference->conditions.with({.stepWatch = StepWatch{StepWatch::Of::Recording}}));
    varied.instruments.stepWatch = {StepWatch::Of::Audit};
    const RunPtr audit = experiment.run(varied);
    const Cause cause = isOfThreads ? Cause::Threads : Cause::CpuFeatures;
    bool& isAudited = experiment.evidence.factors[cause].audited;
    const std::vector<Deviation>& deviations = audit->deviations;
    if (const auto farOff = std::ranges::find_if(deviations, isFarOff); farOff != deviations.end()) {
        experiment.note(tell(*farOff, cause));
        experiment.evidence.factors[cause].farOff = *farOff;
        isAudited = true;
        return false;
    }
    if (!(deviations.empty() ? kernelsRound : rounds(deviations[0])) || !audit->heap.strayWrites.empty() ||
        !experiment.agree(reference, audit))
        return std::nullopt;
    isAudited = true;
    return true;
}

} // namespace sleuth

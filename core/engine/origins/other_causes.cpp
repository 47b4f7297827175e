#include "core/engine/origins/other_causes.h"

#include "core/engine/origins/parting.h"
#include "core/engine/origins/site.h"
#include "core/engine/origins/uses.h"
#include "core/engine/plan/proof.h"

namespace sleuth {
namespace {

Subjects subjectsChangedBy(Cause cause, const Experiment& experiment) {
    const FactorEvidence& factor = experiment.evidence.factors.at(cause);
    Subjects subjects;
    for (const Contrast& contrast : factor.contrasts)
        subjects.merge(experiment.compare(contrast).subjects());
    std::erase_if(subjects, [&](const Subject& subject) { return factor.unconfirmed.contains(subject); });
    for (const auto& [subject, claimant] : experiment.evidence.claimed)
        if (claimant == cause)
            subjects.insert(subject);
    return subjects;
}

Subjects unexplainedSubjects(const Evidence& evidence) {
    Subjects subjects;
    for (const Contrast& contrast : unexplainedContrasts(evidence))
        subjects.merge(evidence.comparer.compareWithNoise(contrast).subjects());
    for (const auto& [contrast, changed] : evidence.unaccounted)
        subjects.insert(changed.begin(), changed.end());
    std::erase_if(subjects, [&](const Subject& subject) { return evidence.claimed.contains(subject); });
    return subjects;
}

} // namespace

void findOriginsOfOtherCauses(Experiment& experiment) {
    const Run& baseline = *experiment.baseline();
    // In a suite each test gets its seeds anew, and pytest compiles the tests itself.
    const bool isScript = experiment.traits.isPython && baseline.tests.empty();
    const auto isWorthALine = [&](const Subjects& subjects) {
        if (resultsAmong(subjects, baseline).empty())
            return false;
        experiment.listener.stageBegan("Looking for the origin");
        return true;
    };
    for (const Factor& factor : allFactors()) {
        const auto known = experiment.evidence.factors.find(factor.cause);
        const bool logsItsUses = factor.sites && !factor.sites->standsIn;
        if (known == experiment.evidence.factors.end() || known->second.rounding || known->second.contrasts.empty() ||
            factor.findsItsOrigins || !(isScript || logsItsUses))
            continue;
        const Subjects subjects = subjectsChangedBy(factor.cause, experiment);
        if (!isWorthALine(subjects))
            continue;
        if (factor.sites)
            findGuiltyUses(experiment, factor, subjects);
        else
            findParting(experiment, factor.cause, subjects);
    }
    if (const Subjects subjects = unexplainedSubjects(experiment.evidence); isScript && isWorthALine(subjects))
        findParting(experiment, Cause::Unexplained, subjects);
}

} // namespace sleuth

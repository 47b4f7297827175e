#include "core/present/words/next_step.h"

#include "core/model/groups.h"
#include "core/present/words/group_text.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

std::string afterCulprit(const Origin& origin, const Culprit& culprit) {
    const std::string place = describe(culprit.at);
    if (origin.cause == Cause::Compiled && culprit.faultIn == FaultIn::Library)
        return fmt::format("Keep {} out of compilation, and add `-o report.md` for a bug report.", place);
    if (culprit.faultIn == FaultIn::Library)
        return fmt::format(
            "Check that the call at {} keeps to its documented rules. If it does, add `-o report.md` for "
            "a bug report to send to the library.",
            place);
    if (origin.cause == Cause::Unexplained)
        return fmt::format("Look at {}. If nothing there explains it, run this again with `--memcheck`.", place);
    if (origin.cause == Cause::NonFinite)
        return fmt::format("Look at {}, and at where its inputs come from.", place);
    if (origin.cause == Cause::Rng)
        return fmt::format("If the result should repeat, seed the generator that {} uses.", place);
    return fmt::format("Mend {}, and run this again to see that it is gone.", place);
}

} // namespace

std::string nextStepAfter(const Case& found) {
    if (found.runs.empty())
        return "";
    const std::vector<FindingGroup> groups = groupFindings(found);
    const FindingGroup* worst = groups.empty() ? nullptr : &groups.front();
    const bool hasFault = worst != nullptr && isFault(*worst);
    if (const OriginPtr& origin = found.nonFiniteOrigin; !hasFault && origin && origin->culprit)
        return afterCulprit(*origin, *origin->culprit);
    if (!hasFault && !found.nonFinite.empty())
        return "Look at the lines that the note on the NaN or inf lists.";
    if (!hasFault && found.crash && found.crash->at.known())
        return fmt::format("Check the arguments at {}, above all sizes, indices and pointers. If they are valid, add "
                           "`-o report.md` for a bug "
                           "report.",
                           describe(found.crash->at));
    if (!hasFault && found.verdict == Verdict::Inconclusive)
        return "Remove the obstacle that the first line names, and run this again.";
    if (worst && worst->origin && worst->origin->culprit)
        return afterCulprit(*worst->origin, *worst->origin->culprit);
    if (worst && !worst->rounding) {
        const bool isMemchecks = !worst->origin && adviceOn(*worst).empty();
        return isMemchecks ? "Give the memory that memcheck names a value before it is read."
                           : std::string(wordsFor(worst->cause).advice) +
                                 (worst->cause == Cause::Unexplained ? " Run this again with `--memcheck`." : "");
    }
    if (found.files)
        return "";
    return "If a result still looks wrong, `--expected FILE` holds it against the right one, `--seeds 30` looks for a "
           "rare NaN, and `--memcheck` for garbage on the stack.";
}

} // namespace sleuth

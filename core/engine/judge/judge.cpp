#include "core/engine/judge/judge.h"

#include "core/engine/judge/devices.h"
#include "core/engine/judge/reasons.h"
#include "core/model/catalogue.h"
#include "core/model/faults.h"

#include <algorithm>

namespace sleuth {
namespace {

bool hasAnyFinding(const Case& found) {
    return hasFinding(found, [](const auto&) { return true; });
}

Verdict verdictOn(const Case& found) {
    const auto counts = [](const Doubt& doubt) { return doubt.kind != Doubt::Kind::MemcheckSawNoEffect; };
    if (hasFault(found))
        return Verdict::Diverges;
    if (found.runs.empty() || std::ranges::any_of(found.doubts, counts))
        return Verdict::Inconclusive;
    return hasAnyFinding(found) ? Verdict::Diverges : Verdict::Stable;
}

/// Null if only memcheck has any.
const Doubt* leadingDoubt(const Case& found) {
    const auto worst = std::ranges::min_element(found.doubts, {}, &Doubt::kind);
    return worst == found.doubts.end() || worst->isMemchecks() ? nullptr : &*worst;
}

/// Beside a memory fault they would only distract.
Message memchecksDoubts(const Case& found) {
    std::vector<Message> clauses;
    for (const Doubt& doubt : found.doubts)
        if (doubt.isMemchecks() && !found.runs.empty() && !hasMemoryFinding(found))
            clauses.push_back(doubt.why);
    return joinClauses(std::move(clauses));
}

/// Memory is called clear only where memcheck has nothing against that.
Message reasonFor(const Case& found) {
    const Message ofMemcheck = memchecksDoubts(found);
    if (hasFault(found)) {
        const auto open = std::ranges::find(found.doubts, Doubt::Kind::CauseOpen, &Doubt::kind);
        return joinClauses({tellWorstFinding(found), open == found.doubts.end() ? Message() : open->why, ofMemcheck});
    }

    if (const Doubt* doubt = leadingDoubt(found)) {
        if (doubt->kind == Doubt::Kind::NotCompared)
            return say("no-difference-but", doubt->why);
        if (doubt->kind != Doubt::Kind::Unfinished || !found.hasTested(Cause::Uninitialized))
            return joinClauses({doubt->why, ofMemcheck});
        return joinClauses(
            {ofMemcheck.empty() ? say("memory-cleared-but", doubt->why) : doubt->why, deviceCaveat(found), ofMemcheck});
    }
    if (found.runs.empty())
        return say("nothing-ran");

    if (hasAnyFinding(found))
        return ofMemcheck.empty()
                   ? joinClauses({tellWorstFinding(found), say("memory-cleared"), deviceCaveat(found)})
                   : say("also", ofMemcheck, joinClauses({tellWorstFinding(found), deviceCaveat(found)}));
    if (ofMemcheck.empty())
        return tellAgreement(found);
    const bool sawNothing = found.doubts.back().kind == Doubt::Kind::MemcheckFellShort && found.doubts.size() == 1;
    return sawNothing ? say("without-it", ofMemcheck, tellAgreement(found)) : ofMemcheck;
}

} // namespace

void judge(Case& found) {
    found.verdict = verdictOn(found);
    found.reason = hasFault(found) ? joinClauses({reasonFor(found), found.nonFinite})
                                   : joinClauses({found.nonFinite, reasonFor(found)});
}

} // namespace sleuth

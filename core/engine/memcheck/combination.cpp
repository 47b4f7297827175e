#include "core/engine/memcheck/combination.h"

#include <algorithm>

namespace sleuth::memcheck {

ElementSet changedBy(const CaptureReport& report, bool (*counts)(Cause)) {
    ElementSet changed;
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            if (counts(finding.cause) && !isFromMemcheck(finding))
                changed = changed | finding.elements;
    return changed;
}

ElementSet changedByFills(const CaptureReport& report) {
    return changedBy(report, isMemoryCause);
}

std::vector<CombinedElements> combine(const Case& found, const CaptureReport& report) {
    if (!found.memcheck)
        return {};
    const Definedness* bits = found.memcheck->find(report.capture.name);
    if (!bits)
        return {};
    const ElementSet changed = changedByFills(report);
    const ElementSet varied = found.hasTested(Cause::Uninitialized) ? bits->withinFills : ElementSet();
    std::vector<CombinedElements> groups{
        {Combination::GarbageInResult, bits->undefined & changed},
        {Combination::BeyondFills, bits->undefined - changed - varied},
        {Combination::ChangedOnly, changed - bits->undefined},
        {Combination::NoEffectSeen, varied - changed},
        {Combination::Clean, ElementSet{{0, elementCount(report.capture.value.shape)}} - bits->undefined - changed}};
    std::erase_if(groups, [](const CombinedElements& group) { return group.elements.empty(); });
    return groups;
}

ResultFilter::ResultFilter(const Case& found)
    : leftoversCount_(std::ranges::all_of(
          found.captures, [](const CaptureReport& report) { return report.capture.role == Role::Leftover; })) {}

} // namespace sleuth::memcheck

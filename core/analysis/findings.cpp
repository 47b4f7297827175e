#include "core/analysis/findings.h"

#include <algorithm>
#include <unordered_map>

namespace sleuth {
namespace {

class Collector {
public:
    Collector(const Evidence& evidence, Case& found) : comparer_(evidence.comparer), found_(found) {
        for (const Capture& capture : comparer_.baseline()->captures)
            if (!capture.repeatsEarlier)
                reportFor(capture);
    }

    void addFactor(Cause cause, const FactorEvidence& factor) {
        std::vector<RunDifference> differences;
        differences.reserve(factor.contrasts.size());
        bool hasLikeForLike = false;
        for (const Contrast& contrast : factor.contrasts) {
            differences.push_back(cause == Cause::Unexplained ? comparer_.compareWithNoise(contrast)
                                                              : comparer_.compare(contrast));
            for (const auto& [name, change] : differences.back().captures)
                hasLikeForLike |= change.any() && !change.takenAtDifferentEnds;
        }
        for (std::size_t index = 0; index < differences.size(); ++index) {
            const Contrast& contrast = factor.contrasts[index];
            const auto causeOf = [&](const Subject& subject) {
                return factor.unconfirmed.contains(subject) ? Cause::Unexplained : cause;
            };
            for (const auto& [name, change] : differences[index].captures)
                if (!change.takenAtDifferentEnds || !hasLikeForLike)
                    addChange(name, causeOf({Subject::Kind::Capture, name}), factor.rounding, change, contrast);
            // Text that varies by itself is masked, not reported.
            if (const auto& text = differences[index].text;
                text && causeOf({Subject::Kind::Text}) != Cause::Unexplained)
                addOnce({cause, RunFinding::In::Text, factor.rounding, text->reference, text->varied, contrast});
            if (differences[index].outcome)
                addOnce({causeOf({Subject::Kind::Outcome}), RunFinding::In::Outcome, false,
                         describe(contrast.reference->outcome), describe(contrast.varied->outcome), contrast});
        }
    }

    void countNaturalDifferences(const std::vector<RunPtr>& naturalRuns) {
        for (const RunPtr& run : naturalRuns)
            for (const auto& [name, change] : comparer_.compareWithNoise({naturalRuns[0], run}).captures)
                if (const auto known = indexByName_.find(name); known != indexByName_.end())
                    ++found_.captures[known->second].naturalRunsDiffering;
    }

private:
    CaptureReport& reportFor(const Capture& capture) {
        const auto [entry, isNew] = indexByName_.try_emplace(capture.name, found_.captures.size());
        if (isNew)
            found_.captures.push_back({capture});
        return found_.captures[entry->second];
    }

    void addChange(const std::string& name, Cause cause, bool rounding, const CaptureChange& change,
                   const Contrast& contrast) {
        const Capture* inReference = contrast.reference->find(name);
        const Capture& capture = inReference ? *inReference : *contrast.varied->find(name);
        if (change.missing && capture.repeatsEarlier)
            return;
        CaptureReport& report = reportFor(capture);
        auto finding = std::ranges::lower_bound(report.findings, cause, {}, &Finding::cause);
        if (finding == report.findings.end() || finding->cause != cause)
            finding = report.findings.insert(
                finding, {.cause = cause, .rounding = rounding && cause == Cause::Threads, .example = contrast});
        // Element indices refer to the shape that the report shows.
        const bool sameShape = capture.value.shape == report.capture.value.shape;
        finding->reshaped |= change.reshaped || !sameShape;
        finding->missing |= change.missing;
        if (!sameShape || change.elements.empty())
            return;
        if (finding->elements.empty() || change.elements.ranges()[0].begin < finding->elements.ranges()[0].begin)
            finding->example = contrast;
        finding->elements = finding->elements | change.elements;
    }

    void addOnce(RunFinding finding) {
        const auto key = [](const RunFinding& any) { return std::pair(any.cause, any.in == RunFinding::In::Text); };
        const auto place = std::ranges::lower_bound(found_.findings, key(finding), {}, key);
        if (place == found_.findings.end() || key(*place) != key(finding))
            found_.findings.insert(place, std::move(finding));
    }

    const Comparer& comparer_;
    Case& found_;
    std::unordered_map<std::string, std::size_t> indexByName_;
};

/// A scratch buffer may hold garbage honestly. Where there are results, a cause must reach one to count.
void demoteHarmlessLeftovers(Case& found) {
    std::set<Cause> reachesResult;
    bool hasResults = false;
    for (const CaptureReport& report : found.captures) {
        if (report.capture.role == Role::Leftover)
            continue;
        hasResults = true;
        for (const Finding& finding : report.findings)
            reachesResult.insert(finding.cause);
    }
    for (const RunFinding& finding : found.findings)
        reachesResult.insert(finding.cause);
    if (!hasResults)
        return;
    for (CaptureReport& report : found.captures) {
        const auto harmless = std::ranges::stable_partition(
            report.findings, [&](const Finding& finding) { return reachesResult.contains(finding.cause); });
        report.noted.assign(harmless.begin(), harmless.end());
        report.findings.erase(harmless.begin(), harmless.end());
    }
}

} // namespace

void collectFindings(const Evidence& evidence, Case& found) {
    Collector collector(evidence, found);
    FactorEvidence unexplained{evidence.unrepeatable};
    for (const RunPtr& repeat : evidence.comparer.repeats())
        unexplained.contrasts.push_back({evidence.comparer.baseline(), repeat});
    collector.addFactor(Cause::Unexplained, unexplained);
    for (const auto& [cause, factor] : evidence.factors)
        collector.addFactor(cause, factor);
    collector.countNaturalDifferences(evidence.naturalRuns);
    demoteHarmlessLeftovers(found);
}

} // namespace sleuth

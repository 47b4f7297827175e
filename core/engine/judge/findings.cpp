#include "core/engine/judge/findings.h"

#include "core/engine/difference/rounding.h"
#include "core/engine/plan/proof.h"
#include "core/engine/suite/owners.h"
#include "core/model/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace sleuth {
namespace {

/// Whether one of these tests took a run down with it, so that the run's outcome is no further finding.
bool endedInAny(const std::set<std::string>& tests, const Contrast& contrast) {
    return std::ranges::any_of(tests, [&](const std::string& test) {
        return contrast.reference->tests.at(test).endedTheRun || contrast.varied->tests.at(test).endedTheRun;
    });
}

/// Compiled code rounds in its own way nearly everywhere, which would hide the elements that are wrong.
void dropLastDigits(const Contrast& contrast, RunDifference& difference) {
    CaptureChanges beyond;
    for (auto [name, change] : difference.captures) {
        if (!change.missing && !change.reshaped)
            change.elements = change.elements & beyondLastDigits(contrast.varied->find(name)->value,
                                                                 contrast.reference->find(name)->value);
        if (change.missing || change.any())
            beyond[name] = change;
    }
    if (!beyond.empty())
        difference.captures = std::move(beyond);
}

class Collector {
public:
    Collector(const Evidence& evidence, Case& found)
        : evidence_(evidence), comparer_(evidence.comparer), found_(found) {
        for (const Capture& capture : comparer_.baseline()->captures)
            if (!capture.repeatsEarlier)
                reportFor(capture);
    }

    void addFactor(Cause cause, const FactorEvidence& factor, const Subjects* only = nullptr) {
        std::vector<RunDifference> differences;
        differences.reserve(factor.contrasts.size());
        bool hasLikeForLike = false;
        for (const Contrast& contrast : factor.contrasts) {
            differences.push_back(cause == Cause::Unexplained ? comparer_.compareWithNoise(contrast)
                                                              : changesBy(cause, contrast));
            if (cause == Cause::Compiled && !factor.rounding)
                dropLastDigits(contrast, differences.back());
            if (only)
                differences.back().keepOnly(*only);
            for (const auto& [name, change] : differences.back().captures)
                hasLikeForLike |= change.any() && !change.takenAtDifferentEnds;
        }
        for (std::size_t index = 0; index < differences.size(); ++index) {
            const Contrast& contrast = factor.contrasts[index];
            const auto causeOf = [&](const Subject& subject) {
                if (const auto claim = evidence_.claimed.find(subject); claim != evidence_.claimed.end())
                    if (cause == Cause::Unexplained || factor.unconfirmed.contains(subject))
                        return claim->second;
                return factor.unconfirmed.contains(subject) ? Cause::Unexplained : cause;
            };
            const auto rounds = [&](const Subject& subject) {
                return causeOf(subject) != Cause::Unexplained && evidence_.factors.at(causeOf(subject)).rounding;
            };
            for (const auto& [name, change] : differences[index].captures)
                if (!change.takenAtDifferentEnds || !hasLikeForLike)
                    addChange(name, causeOf({Subject::Kind::Capture, name}), rounds({Subject::Kind::Capture, name}),
                              change, contrast);
            if (const auto& text = differences[index].text)
                addOnce({causeOf({Subject::Kind::Text}),
                         differences[index].isInWrittenFile ? RunFinding::In::WrittenFile : RunFinding::In::Text,
                         rounds({Subject::Kind::Text}), text->reference, text->varied, contrast});
            for (const std::string& test : differences[index].tests)
                addOnce({.cause = causeOf({Subject::Kind::Test, test}),
                         .in = RunFinding::In::Test,
                         .referenceText = describe(contrast.reference->tests.at(test)),
                         .variedText = describe(contrast.varied->tests.at(test)),
                         .example = contrast,
                         .test = test});
            if (differences[index].outcome && !endedInAny(differences[index].tests, contrast))
                addOnce({causeOf({Subject::Kind::Outcome}), RunFinding::In::Outcome, false,
                         describe(contrast.reference->outcome), describe(contrast.varied->outcome), contrast});
        }
    }

    /// Splits each finding into one for each origin that reaches it, and one for what none reaches.
    void addOrigins(const std::vector<OriginEvidence>& origins) {
        std::vector<RunDifference> reach(origins.size());
        for (std::size_t index = 0; index < origins.size(); ++index) {
            for (const Contrast& contrast : origins[index].contrasts)
                reach[index].include(comparer_.compare(contrast));
            for (const CaptureReport& report : found_.captures)
                if (origins[index].subjects.contains({Subject::Kind::Capture, report.capture.name}))
                    reach[index].captures[report.capture.name].elements = {
                        {0, elementCount(report.capture.value.shape)}};
        }
        for (CaptureReport& report : found_.captures) {
            std::vector<Finding> split;
            for (const Finding& whole : report.findings) {
                Finding rest = whole;
                const std::size_t before = split.size();
                for (std::size_t index = 0; index < origins.size(); ++index) {
                    const auto change = reach[index].captures.find(report.capture.name);
                    if (origins[index].origin->cause != whole.cause || change == reach[index].captures.end())
                        continue;
                    Finding part = whole;
                    part.elements = whole.elements & change->second.elements;
                    if (part.elements.empty() && !whole.elements.empty())
                        continue;
                    part.origin = origins[index].origin;
                    if (part.elements != whole.elements)
                        part.example = exampleOf(report.capture.name, part, origins[index].contrasts);
                    rest.elements = rest.elements - part.elements;
                    split.push_back(std::move(part));
                }
                if (split.size() == before || !rest.elements.empty())
                    split.push_back(std::move(rest));
            }
            report.findings = std::move(split);
        }
        for (RunFinding& finding : found_.findings)
            for (std::size_t index = 0; index < origins.size() && !finding.origin; ++index)
                if (origins[index].origin->cause == finding.cause &&
                    (reach[index].subjects().contains(subjectOf(finding)) ||
                     origins[index].subjects.contains(subjectOf(finding))))
                    finding.origin = origins[index].origin;
    }

    void countNaturalDifferences(const std::vector<RunPtr>& naturalRuns) {
        for (const RunPtr& run : naturalRuns)
            for (const auto& [name, change] : comparer_.compareWithNoise({naturalRuns[0], run}).captures)
                if (const auto known = indexByName_.find(name); known != indexByName_.end())
                    ++found_.captures[known->second].naturalRunsDiffering;
    }

private:
    /// What it has claimed is noise only to the others.
    [[nodiscard]] RunDifference changesBy(Cause cause, const Contrast& contrast) const {
        Subjects own;
        for (const auto& [subject, claimant] : evidence_.claimed)
            if (claimant == cause)
                own.insert(subject);
        if (own.empty())
            return comparer_.compare(contrast);
        RunDifference changes = comparer_.compareWithNoise(contrast);
        changes.keepOnly(own);
        return changes;
    }

    [[nodiscard]] Contrast exampleOf(const std::string& name, const Finding& finding,
                                     const std::vector<Contrast>& contrasts) const {
        for (const Contrast& contrast : contrasts)
            if (comparer_.compare(contrast).captures[name].elements.contains(finding.elements.first()))
                return contrast;
        return finding.example;
    }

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
            finding = report.findings.insert(finding, {.cause = cause, .rounding = rounding, .example = contrast});
        // Element indices refer to the shape that the report shows.
        const bool sameShape = capture.value.shape == report.capture.value.shape;
        finding->reshaped |= change.reshaped || !sameShape;
        finding->missing |= change.missing;
        if (!sameShape || change.elements.empty())
            return;
        if (finding->elements.empty() || change.elements.first() < finding->elements.first())
            finding->example = contrast;
        finding->elements = finding->elements | change.elements;
    }

    void addOnce(RunFinding finding) {
        const auto key = [](const RunFinding& any) { return std::tuple(any.cause, any.isInText(), any.test); };
        const auto place = std::ranges::lower_bound(found_.findings, key(finding), {}, key);
        if (place == found_.findings.end() || key(*place) != key(finding))
            found_.findings.insert(place, std::move(finding));
    }

    const Evidence& evidence_;
    const Comparer& comparer_;
    Case& found_;
    std::unordered_map<std::string, std::size_t> indexByName_;
};

/// A scratch buffer may hold garbage honestly. Where there are results, a cause must reach one to count,
/// and so must an origin.
void demoteHarmlessLeftovers(Case& found) {
    std::map<Cause, std::set<OriginPtr>> reachesResult;
    bool hasResults = false;
    for (const CaptureReport& report : found.captures) {
        if (report.capture.role == Role::Leftover)
            continue;
        hasResults = true;
        for (const Finding& finding : report.findings)
            reachesResult[finding.cause].insert(finding.origin);
    }
    for (const RunFinding& finding : found.findings)
        reachesResult[finding.cause].insert(finding.origin);
    if (!hasResults)
        return;
    const auto counts = [&](const Finding& finding) {
        const auto origins = reachesResult.find(finding.cause);
        return origins != reachesResult.end() &&
               (origins->second.contains(finding.origin) || origins->second.contains(nullptr));
    };
    for (CaptureReport& report : found.captures) {
        const auto harmless = std::stable_partition(report.findings.begin(), report.findings.end(), counts);
        report.noted.assign(harmless, report.findings.end());
        report.findings.erase(harmless, report.findings.end());
    }
}

/// A test says by its tolerance how far a value may move with seeds, threads or the order of a loop. No tolerance
/// makes garbage right.
void demoteWhatAssertionsAllow(const Run& baseline, Case& found) {
    const Owners owners(baseline);
    for (CaptureReport& report : found.captures) {
        if (!owners.isAsserted(report.capture.name))
            continue;
        const auto allowed = std::stable_partition(report.findings.begin(), report.findings.end(),
                                                   [](const Finding& finding) { return isMemoryCause(finding.cause); });
        report.noted.insert(report.noted.end(), allowed, report.findings.end());
        report.findings.erase(allowed, report.findings.end());
    }
}

} // namespace

void collectFindings(const Evidence& evidence, Case& found) {
    Collector collector(evidence, found);
    collector.addFactor(Cause::Unexplained, {unexplainedContrasts(evidence)});
    for (const auto& [contrast, subjects] : evidence.unaccounted)
        collector.addFactor(Cause::Unexplained, {{contrast}}, &subjects);
    for (const auto& [cause, factor] : evidence.factors)
        collector.addFactor(cause, factor);
    collector.addOrigins(evidence.origins);
    for (const auto& [write, run, cause, isProvoked, origin] : evidence.strayWrites)
        found.findings.push_back(
            {.cause = cause,
             .in = RunFinding::In::Heap,
             .variedText = write.afterFree
                               ? fmt::format("writes into a block of {} bytes after it was freed", write.block.size)
                               : "writes " + describeOffset(write.offset, write.block.size),
             .example = {evidence.comparer.baseline(), run},
             .origin = origin});
    collector.countNaturalDifferences(evidence.naturalRuns);
    demoteHarmlessLeftovers(found);
    demoteWhatAssertionsAllow(*evidence.comparer.baseline(), found);
}

} // namespace sleuth

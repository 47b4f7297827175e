#include "core/engine/memcheck/weigh.h"

#include "core/engine/judge/judge.h"
#include "core/engine/judge/reasons.h"
#include "core/engine/memcheck/combination.h"
#include "core/engine/memcheck/errors.h"
#include "core/model/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth::memcheck {
namespace {

using Kind = GarbageSource::Kind;

/// An element that itself lies in invalid memory would have changed if a fill had reached it.
std::optional<Cause> causeBeyondFills(Kind source) {
    if (source == Kind::Heap || source == Kind::Unknown)
        return std::nullopt;
    return source == Kind::Stack        ? Cause::Uninitialized
           : source == Kind::FreedBlock ? Cause::UseAfterFree
                                        : Cause::OutOfBounds;
}

/// Adds the findings that only memcheck sees, and collects its doubts.
class EvidenceReader {
public:
    EvidenceReader(const MemcheckEvidence& evidence, Case& found) : evidence_(evidence), found_(found) {}

    std::vector<Doubt> read() {
        const ResultFilter isResult(found_);
        for (CaptureReport& report : found_.captures)
            if (const Definedness* bits = evidence_.find(report.capture.name); bits && isResult(report.capture))
                weighResult(report, *bits);
        for (const MemcheckError& error : evidence_.errors)
            weighError(error);
        return std::move(doubts_);
    }

private:
    void untested(Message why) { doubts_.push_back({Doubt::Kind::MemcheckSawUntested, std::move(why)}); }
    void noEffectSeen(Message why) { doubts_.push_back({Doubt::Kind::MemcheckSawNoEffect, std::move(why)}); }

    [[nodiscard]] Contrast noContrast() const { return {found_.runs.front(), found_.runs.front()}; }

    [[nodiscard]] std::string onOtherCode() const {
        return evidence_.hiddenCpuFeatures.empty()
                   ? ""
                   : ", though Valgrind may have run other CPU code than the native runs";
    }

    void weighResult(CaptureReport& report, const Definedness& bits) {
        for (const CombinedElements& group : combine(found_, report)) {
            if (group.combination == Combination::BeyondFills)
                weighBeyondFills(report, bits, group.elements);
            else if (group.combination == Combination::NoEffectSeen)
                noEffectSeen(say("undefined-no-effect", elementsAre(report.capture, group.elements), onOtherCode()));
        }
    }

    void weighBeyondFills(CaptureReport& report, const Definedness& bits, ElementSet untraced) {
        for (const TracedElements& traced : bits.sources) {
            const std::optional<Cause> cause = causeBeyondFills(traced.source.kind);
            const ElementSet elements = traced.elements & untraced;
            if (!cause || elements.empty())
                continue;
            // Never merged into the factors' finding, whose origin would be blamed for these elements too.
            report.findings.insert(std::ranges::upper_bound(report.findings, *cause, {}, &Finding::cause),
                                   {.cause = *cause, .elements = elements, .example = noContrast()});
            untraced = untraced - elements;
            // Stack garbage is often an address, which differs between processes. Now that is explained.
            std::erase_if(report.findings, [&](const Finding& finding) {
                return finding.cause == Cause::Unexplained && !finding.reshaped && !finding.missing &&
                       (finding.elements - elements).empty();
            });
        }
        if (!untraced.empty())
            untested(say("undefined-untested", elementsAre(report.capture, untraced)));
    }

    void weighError(const MemcheckError& error) {
        const Kind source = error.source.kind;
        const std::string place = describe(error.stack);
        const std::string report = fmt::format("\"{}\"{}", error.text, place.empty() ? "" : " in " + place);
        const bool readsWhatFillsVary =
            source == Kind::Heap ||
            (error.kind == "InvalidRead" && (source == Kind::BesideBlock || source == Kind::FreedBlock));
        if (printsStackGarbage(error) && printsAnything())
            addTextFinding();
        else if (readsWhatFillsVary && found_.hasTested(Cause::Uninitialized))
            noEffectSeen(
                say("error-no-effect", report,
                    fmt::format(": it is {}, which the fills varied{}", describe(error.source), onOtherCode())));
        else if (isInvalidAccess(error) || isUseOfUndefined(error))
            untested(say("error-untested", report, describe(error.source)));
        else
            noEffectSeen(say("error-no-effect", report, ""));
    }

    [[nodiscard]] bool printsAnything() const {
        return !found_.runs.front()->standardOutput.empty() || !found_.runs.front()->standardError.empty();
    }

    void addTextFinding() {
        if (std::ranges::none_of(found_.findings, [](const RunFinding& finding) {
                return finding.cause == Cause::Uninitialized && finding.isInText();
            }))
            found_.findings.insert(found_.findings.begin(), {.cause = Cause::Uninitialized, .example = noContrast()});
    }

    const MemcheckEvidence& evidence_;
    Case& found_;
    std::vector<Doubt> doubts_;
};

} // namespace

void weigh(MemcheckEvidence evidence, Case& found) {
    const MemcheckEvidence& kept = found.memcheck.emplace(std::move(evidence));
    const Message shortfall = shortfallOf(kept);
    found.seconds += kept.seconds;
    found.complete &= shortfall.empty();
    if (!shortfall.empty())
        found.doubts.push_back({Doubt::Kind::MemcheckFellShort, shortfall});
    // The rest are in the evidence, and there may be thousands.
    if (const std::vector<Doubt> doubts = EvidenceReader(kept, found).read(); !doubts.empty())
        found.doubts.push_back(*std::ranges::min_element(doubts, {}, &Doubt::kind));
    judge(found);
}

} // namespace sleuth::memcheck

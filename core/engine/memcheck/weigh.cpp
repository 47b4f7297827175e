#include "core/engine/memcheck/weigh.h"

#include "core/engine/judge/verdict.h"
#include "core/engine/memcheck/errors.h"
#include "core/engine/memcheck/words.h"
#include "core/model/faults.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth::memcheck {
namespace {

using Kind = GarbageSource::Kind;

/// Something that memcheck saw and the factors did not.
struct Concern {
    enum class Weight { Finding, Untested, NoEffectSeen };

    Weight weight = Weight::NoEffectSeen;
    std::string clause;
};

using Weight = Concern::Weight;

/// "in `out` (repro.py:4), 2 of 9 elements are".
std::string subject(const Capture& capture, const ElementSet& elements) {
    return fmt::format("in `{}`{}, {} {}", capture.name,
                       capture.at.known() ? fmt::format(" ({})", sleuth::describe(capture.at)) : "",
                       describe(elements, capture.value.shape), elements.count() == 1 ? "is" : "are");
}

/// An element that itself lies in invalid memory would have changed if a fill had reached it.
std::optional<Cause> causeBeyondFills(Kind source) {
    if (source == Kind::Heap || source == Kind::Unknown)
        return std::nullopt;
    return source == Kind::Stack        ? Cause::Uninitialized
           : source == Kind::FreedBlock ? Cause::UseAfterFree
                                        : Cause::OutOfBounds;
}

class Scales {
public:
    Scales(const MemcheckEvidence& evidence, Case& found) : evidence_(evidence), found_(found) {}

    std::vector<Concern> concerns() {
        const ResultFilter isResult(found_);
        for (CaptureReport& report : found_.captures)
            if (const Definedness* bits = evidence_.find(report.capture.name); bits && isResult(report.capture))
                weighResult(report, *bits);
        for (const MemcheckError& error : evidence_.errors)
            weighError(error);
        std::ranges::stable_sort(concerns_, {}, &Concern::weight);
        return std::move(concerns_);
    }

private:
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
                concerns_.push_back({Weight::NoEffectSeen,
                                     fmt::format("{} undefined for memcheck, with no effect seen on values: unwritten "
                                                 "heap memory flows in, but no fill changed them{}",
                                                 subject(report.capture, group.elements), onOtherCode())});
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
            concerns_.push_back(
                {Weight::Finding, fmt::format("{} garbage from {}, which memcheck sees and the fills "
                                              "cannot reach",
                                              subject(report.capture, elements), describe(traced.source))});
            untraced = untraced - elements;
            // Stack garbage is often an address, which differs between processes. Now that is explained.
            std::erase_if(report.findings, [&](const Finding& finding) {
                return finding.cause == Cause::Unexplained && !finding.reshaped && !finding.missing &&
                       (finding.elements - elements).empty();
            });
        }
        if (!untraced.empty())
            concerns_.push_back({Weight::Untested, subject(report.capture, untraced) +
                                                       " undefined for memcheck, from memory that the fills are not "
                                                       "known to have reached"});
    }

    void weighError(const MemcheckError& error) {
        const Kind source = error.source.kind;
        const std::string place = describe(error.stack);
        const std::string report =
            fmt::format("memcheck reports \"{}\"{}", error.text, place.empty() ? "" : " in " + place);
        const bool readsWhatFillsVary =
            source == Kind::Heap ||
            (error.kind == "InvalidRead" && (source == Kind::BesideBlock || source == Kind::FreedBlock));
        if (source == Kind::Stack && isInPrinting(error) && printsAnything())
            addTextFinding(error);
        else if (readsWhatFillsVary && std::ranges::count(found_.tested, Cause::Uninitialized) > 0)
            concerns_.push_back({Weight::NoEffectSeen,
                                 fmt::format("{}, with no effect seen on values: it is {}, which the fills varied{}",
                                             report, describe(error.source), onOtherCode())});
        else if (isInvalidAccess(error) || isUseOfUndefined(error))
            concerns_.push_back({Weight::Untested, fmt::format("{}, on {}, and the fills have not tested its effect",
                                                               report, describe(error.source))});
        else
            concerns_.push_back({Weight::NoEffectSeen, report + ", with no effect seen on values"});
    }

    [[nodiscard]] bool printsAnything() const {
        return !found_.runs.front()->standardOutput.empty() || !found_.runs.front()->standardError.empty();
    }

    void addTextFinding(const MemcheckError& error) {
        if (std::ranges::any_of(found_.findings, [](const RunFinding& finding) {
                return finding.cause == Cause::Uninitialized && finding.in == RunFinding::In::Text;
            }))
            return;
        found_.findings.insert(found_.findings.begin(), {.cause = Cause::Uninitialized, .example = noContrast()});
        concerns_.push_back({Weight::Finding, fmt::format("the printed text holds garbage from {}, which memcheck sees "
                                                          "and the fills cannot reach",
                                                          describe(error.source))});
    }

    const MemcheckEvidence& evidence_;
    Case& found_;
    std::vector<Concern> concerns_;
};

/// The factors' reason, without its claim that memory is in order.
std::string withoutAllClear(const std::string& reason) {
    std::string clause = asClause(reason);
    for (const std::string_view claim : {memoryClearedAfter, memoryClearedBefore})
        if (const std::size_t at = clause.find(claim); at != std::string::npos)
            clause.erase(at, claim.size());
    return clause;
}

} // namespace

void weigh(MemcheckEvidence evidence, Case& found) {
    const bool hadFault = hasFault(found);
    const bool hadMemoryFault = hasMemoryFinding(found);
    const MemcheckEvidence& kept = found.memcheck.emplace(std::move(evidence));
    const std::vector<Concern> concerns = Scales(kept, found).concerns();
    const std::string shortfall = asClause(describeObstacle(kept));
    found.seconds += kept.seconds;
    found.complete &= shortfall.empty();

    const Concern* worst = concerns.empty() ? nullptr : &concerns.front();
    const std::string before = withoutAllClear(found.reason);
    if (hadMemoryFault || (!worst && shortfall.empty()) || found.runs.empty())
        return;
    if (worst && worst->weight == Weight::Finding) {
        if (found.verdict == Verdict::Inconclusive)
            found.notes.push_back(asSentence(before));
        found.verdict = Verdict::Diverges;
        found.reason = asSentence(worst->clause);
        return;
    }

    std::string news = worst ? worst->clause : shortfall;
    if (worst && !shortfall.empty())
        news = shortfall + "; " + news;
    if (found.verdict == Verdict::Inconclusive || hadFault)
        found.reason = asSentence(before + "; " + news);
    else if (found.verdict == Verdict::Diverges)
        found.reason = asSentence(news + "; also, " + before);
    else
        found.reason = asSentence(worst ? news : news + "; without it, " + before);
    if (!hadFault && (!shortfall.empty() || worst->weight == Weight::Untested))
        found.verdict = Verdict::Inconclusive;
}

} // namespace sleuth::memcheck

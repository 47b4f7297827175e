#include "core/compare/fix_status.h"

#include "core/compare/retest.h"
#include "core/engine/answers/expected.h"
#include "core/engine/memcheck/combination.h"
#include "core/model/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

using Ruling = std::pair<FixStatus, std::string>;
using Reports = std::unordered_map<std::string, const CaptureReport*>;

Reports byName(const Case& found) {
    Reports reports;
    for (const CaptureReport& report : found.captures)
        reports[report.capture.name] = &report;
    return reports;
}

bool hasCause(const std::vector<Finding>& findings, Cause cause) {
    return std::ranges::count(findings, cause, &Finding::cause) > 0;
}

template <typename Predicate>
ElementSet elementsWhere(const CaptureReport& report, const Predicate& counts) {
    ElementSet all;
    for (const Finding& finding : report.findings)
        if (counts(finding))
            all = all | finding.elements;
    return all;
}

bool hasTwin(const Case& found, const RunFinding& finding) {
    return std::ranges::any_of(found.findings, [&](const RunFinding& other) {
        return other.cause == finding.cause && other.in == finding.in && other.test == finding.test;
    });
}

TrackedFinding entryFor(const FindingGroup::InCapture& member) {
    const Finding& finding = *member.finding;
    return {.cause = finding.cause,
            .name = member.report->capture.name,
            .origin = finding.origin,
            .matters = isFault(finding)};
}

TrackedFinding entryFor(const RunFinding& finding) {
    return {.cause = finding.cause,
            .in = finding.in,
            .name = finding.test,
            .origin = finding.origin,
            .matters = isFault(finding)};
}

class Tracer {
public:
    Tracer(const Case& before, const Case& after)
        : before_(before), after_(after), earlier_(byName(before)), later_(byName(after)),
          otherScenario_(doubtAboutScenario(before, after)) {}

    std::vector<TrackedFinding> trace() {
        for (const FindingGroup& group : groupFindings(before_))
            follow(group);
        for (const FindingGroup& group : groupFindings(after_))
            addNew(group);
        return std::move(tracked_);
    }

private:
    void follow(const FindingGroup& group) {
        bool anySilenced = false;
        for (const FindingGroup::InCapture& member : group.captures) {
            TrackedFinding& entry = tracked_.emplace_back(entryFor(member));
            std::tie(entry.status, entry.why) = rule(*member.report, *member.finding, entry);
            anySilenced |= entry.status == FixStatus::Silenced;
        }
        for (const RunFinding* finding : group.ofRuns) {
            TrackedFinding& entry = tracked_.emplace_back(entryFor(*finding));
            std::tie(entry.status, entry.why) = rule(*finding);
            if (entry.status == FixStatus::Cured && anySilenced && finding->isInText())
                entry.status = FixStatus::Silenced;
        }
    }

    void addNew(const FindingGroup& group) {
        const auto add = [&](TrackedFinding entry, std::string why) {
            const bool wasLookedFor =
                group.cause == Cause::Unexplained || group.cause == Cause::Differs || before_.hasTested(group.cause);
            entry.status = FixStatus::New;
            entry.why = wasLookedFor ? std::move(why) : "the earlier case did not test for it";
            tracked_.push_back(std::move(entry));
        };
        for (const FindingGroup::InCapture& member : group.captures) {
            const std::string& name = member.report->capture.name;
            const bool wasThere = earlier_.contains(name) && hasCause(earlier_.at(name)->findings, group.cause);
            if (!wasThere && !(group.cause == Cause::Wrong && silenced_.contains(name)))
                add(entryFor(member), describe(*member.finding, member.report->capture));
        }
        for (const RunFinding* finding : group.ofRuns)
            if (!hasTwin(before_, *finding))
                add(entryFor(*finding), "");
    }

    /// Why the later case's silence on such a finding means nothing; or nothing.
    template <typename AnyFinding>
    [[nodiscard]] std::string doubt(const AnyFinding& finding) const {
        const Cause cause = finding.cause;
        if (!after_.complete || after_.verdict == Verdict::Inconclusive || after_.runs.empty())
            return "the later case is inconclusive or was cut short";
        if (!after_.runs.front()->outcome.finished() && after_.runs.front()->tests.empty())
            return "the later baseline " + describe(after_.runs.front()->outcome);
        if (after_.files.has_value() != before_.files.has_value())
            return "one case ran a script, and the other compared files";
        if (!otherScenario_.empty())
            return otherScenario_;
        if (cause == Cause::Differs && after_.files && before_.files &&
            after_.files->tolerance != before_.files->tolerance)
            return "the tolerance changed";
        if (cause != Cause::Unexplained && cause != Cause::Wrong && cause != Cause::Differs && !after_.hasTested(cause))
            return "the later case did not test for it";
        const bool wasMemchecked = after_.memcheck && after_.memcheck->state == MemcheckEvidence::State::Complete;
        if (finding.example.reference && memcheck::isFromMemcheck(finding) && !wasMemchecked)
            return "only memcheck sees it, and the later case has no complete run under it";
        if (cause == Cause::NonFinite && !retriesFailingSeeds())
            return "the later case did not try every seed that failed";
        return "";
    }

    /// Other runs have seeds too, but only those of the sweep are searched for NaN.
    [[nodiscard]] bool retriesFailingSeeds() const {
        const std::uint32_t first = after_.runs.front()->conditions.seed();
        return before_.seedSweep && after_.seedSweep &&
               std::ranges::all_of(before_.seedSweep->failing, [&](std::uint32_t seed) {
                   return seed >= first && seed - first < after_.seedSweep->tried;
               });
    }

    [[nodiscard]] Ruling rule(const RunFinding& finding) const {
        if (hasTwin(after_, finding))
            return {FixStatus::Remains, ""};
        if (std::string why = doubt(finding); !why.empty())
            return {FixStatus::Untested, why};
        const Run& baseline = *after_.runs.front();
        if (finding.in == RunFinding::In::Test) {
            const auto test = baseline.tests.find(finding.test);
            if (test == baseline.tests.end() || test->second.outcome != "passed")
                return {FixStatus::Untested, "the test is gone, or does not pass"};
            return {FixStatus::Cured, "the test passes in every run"};
        }
        // A run has one finding on text for each cause, so another may be standing in this one's place.
        if (std::ranges::any_of(after_.findings, [&](const RunFinding& other) {
                return other.cause == finding.cause && other.isInText() && finding.isInText();
            }))
            return {FixStatus::Untested, "other text has the same fault, and may hide it"};
        const std::string why = finding.isInText() ? doubtAboutText(finding, before_, after_) : "";
        return {why.empty() ? FixStatus::Cured : FixStatus::Untested, why};
    }

    /// With two origins in one capture, the cause may live on in the other one's elements alone.
    static bool persists(const CaptureReport& report, const Finding& finding, const CaptureReport& now) {
        const auto sameCause = [&](const Finding& other) { return other.cause == finding.cause; };
        const ElementSet still = elementsWhere(now, sameCause);
        const ElementSet ofOthers = elementsWhere(report, sameCause) - finding.elements;
        return hasCause(now.findings, finding.cause) &&
               (finding.elements.empty() || still.empty() || now.capture.value.shape != report.capture.value.shape ||
                !(still - ofOthers).empty());
    }

    Ruling rule(const CaptureReport& report, const Finding& finding, TrackedFinding& entry) {
        const auto match = later_.find(report.capture.name);
        const CaptureReport* now = match == later_.end() ? nullptr : match->second;
        if (now && persists(report, finding, *now))
            return {FixStatus::Remains,
                    describe(*std::ranges::find(now->findings, finding.cause, &Finding::cause), now->capture)};
        if (std::string why = doubt(finding); !why.empty())
            return {FixStatus::Untested, why};
        if (!now || hasCause(now->noted, finding.cause)) {
            entry.matters = entry.matters && memcheck::ResultFilter(before_)(report.capture);
            return {FixStatus::Untested, now ? "it still differs, but reaches no result" : "it is no longer captured"};
        }
        const auto hides = [&](const Finding& other) {
            return other.cause == Cause::Unexplained || (isMemoryCause(other.cause) && isMemoryCause(finding.cause) &&
                                                         !hasCause(report.findings, other.cause));
        };
        if (std::ranges::any_of(now->findings, hides) || hasCause(now->noted, Cause::Unexplained))
            return {FixStatus::Untested, "another fault has taken its place"};
        return holdAgainstAnswer(report, finding, *now, entry);
    }

    Ruling holdAgainstAnswer(const CaptureReport& report, const Finding& finding, const CaptureReport& now,
                             TrackedFinding& entry) {
        Capture capture = now.capture;
        if (!capture.expected)
            capture.expected = report.capture.expected;
        const bool pairs = !finding.elements.empty() && capture.value.shape == report.capture.value.shape;
        const ElementSet unsteady =
            elementsWhere(now, [](const Finding& other) { return isFault(other) && other.cause != Cause::Wrong; });
        if (!capture.expected || (pairs && (finding.elements - unsteady).empty())) {
            const bool keepsZeroes = pairs && isMemoryCause(finding.cause) && [&] {
                const ValueDifference change = compareBits(report.capture.value, capture.value);
                return !change.reshaped && (change.elements & finding.elements).empty();
            }();
            return {FixStatus::Cured, keepsZeroes
                                          ? "stable now, at the values that zeroed memory gave before; no expected "
                                            "answer says whether those are right"
                                          : "stable now; no expected answer says whether it is right"};
        }
        entry.checked = true;
        const ValueDifference difference = compareWithAnswer(capture.value, *capture.expected);
        const Finding wrong{.cause = Cause::Wrong,
                            .elements =
                                (pairs ? difference.elements & finding.elements : difference.elements) - unsteady};
        if (!difference.reshaped && wrong.elements.empty())
            return {FixStatus::Cured,
                    difference.any() ? "those elements match the expected answer" : "it matches the expected answer"};
        if (finding.cause == Cause::Wrong)
            return {FixStatus::Remains, describeWrongValue(wrong, capture)};
        silenced_.insert(capture.name);
        entry.matters = true;
        return {FixStatus::Silenced, "stable now, but " + describeWrongValue(wrong, capture)};
    }

    const Case& before_;
    const Case& after_;
    Reports earlier_;
    Reports later_;
    std::string otherScenario_;
    std::set<std::string> silenced_;
    std::vector<TrackedFinding> tracked_;
};

} // namespace

std::string_view nameOf(FixStatus status) {
    constexpr std::array names{"remains", "silenced", "new", "not-tested", "cured"};
    return names.at(static_cast<std::size_t>(status));
}

std::vector<TrackedFinding> trackFindings(const Case& before, const Case& after) {
    return Tracer(before, after).trace();
}

std::string subjectOf(const TrackedFinding& finding) {
    if (!finding.in || finding.in == RunFinding::In::Test)
        return "`" + finding.name + "`";
    return (finding.in == RunFinding::In::WrittenFile ? "a " : "the ") + std::string(nounFor(*finding.in));
}

} // namespace sleuth

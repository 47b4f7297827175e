#include "core/present/words/group_text.h"

#include "core/engine/answers/expected.h"
#include "core/present/exports/escape.h"
#include "core/present/words/finding_list.h"
#include "core/present/words/memcheck_words.h"
#include "core/present/words/summary.h"

#include <fmt/format.h>

namespace sleuth {
namespace {

constexpr std::size_t longestQuote = 160;

} // namespace

std::string titleOf(const FindingGroup& group) {
    return std::string(wordsFor(group.cause).name) + (group.rounding ? " (rounding)" : "");
}

std::string summaryOf(const FindingGroup& group) {
    std::string summary;
    if (group.captures.empty()) {
        summary = describe(*group.ofRuns.front());
    } else {
        const Capture& capture = group.captures.front().report->capture;
        summary = fmt::format("In {}, {}", nameAndPlace(capture), describe(*group.captures.front().finding, capture));
    }
    const std::string spread = describeSpread(group);
    return asSentence(summary) + (spread.empty() ? "" : " It also shows in " + spread + ".");
}

std::string adviceOn(const FindingGroup& group) {
    if (group.origin)
        return explain(*group.origin);
    const bool onlyMemcheckSeesIt = group.captures.empty() ? memcheck::isFromMemcheck(*group.ofRuns.front())
                                                           : memcheck::isFromMemcheck(*group.captures.front().finding);
    return group.rounding || onlyMemcheckSeesIt ? "" : std::string(wordsFor(group.cause).advice);
}

std::string nameOtherCaptures(const FindingGroup& group, std::size_t most) {
    std::string names;
    std::size_t next = 1;
    for (; next < group.captures.size() && next <= most; ++next)
        names += fmt::format("{}`{}`", names.empty() ? "" : ", ",
                             cutText(plainNameOf(group.captures[next].report->capture), longestQuote));
    return next < group.captures.size() ? fmt::format("{} and {} more", names, group.captures.size() - next) : names;
}

std::string exampleOf(const Finding& finding, const Capture& capture) {
    if (finding.cause == Cause::Wrong)
        return describeWrongValue(finding, capture);
    if (memcheck::isFromMemcheck(finding))
        return "no fill changes it; memcheck sees it";
    const bool hasElement = !finding.elements.empty();
    const std::uint64_t index = hasElement ? finding.elements.first() : 0;
    const auto valueIn = [&](const Run& run) {
        const Capture* taken = run.find(capture.name);
        const std::string value = !taken       ? "missing"
                                  : hasElement ? ElementReader(taken->value).textAt(index)
                                               : typeText(taken->value);
        return cutText(value, longestQuote);
    };
    const Contrast& runs = finding.example;
    const bool hasIndex = hasElement && !capture.value.shape.empty();
    const std::string subject = hasIndex ? elementText(capture, index) : "it";
    const std::string ours = valueIn(*runs.reference);
    const std::string theirs = valueIn(*runs.varied);
    if (runs.varied == runs.reference || (ours == theirs && finding.cause == Cause::NonFinite))
        return fmt::format("{} is {} ({})", subject, theirs, labelOf(*runs.varied));
    if (ours != theirs && labelOf(*runs.reference) == labelOf(*runs.varied) && runs.varied->savedAs.empty())
        return fmt::format("{} is {} or {}, in two equal runs", subject, ours, theirs);
    if (ours == theirs)
        return fmt::format("{} is {} in both runs, with other bits ({}; {})", subject, ours, labelOf(*runs.reference),
                           labelOf(*runs.varied));
    return fmt::format("{} is {} ({}) or {} ({})", subject, ours, labelOf(*runs.reference), theirs,
                       labelOf(*runs.varied));
}

std::vector<std::pair<std::string, std::string>> exampleOf(const RunFinding& finding) {
    if (finding.in == RunFinding::In::Heap || finding.example.reference == finding.example.varied)
        return {};
    const auto side = [](const RunPtr& run, const std::string& text) {
        return std::pair(labelOf(*run), text.empty() ? "(no such line)" : cutText(text, longestQuote));
    };
    return {side(finding.example.reference, finding.referenceText), side(finding.example.varied, finding.variedText)};
}

std::string describeCapture(const Case& found, const Capture& capture) {
    return typeText(capture.value) + (found.files ? "" : ", " + howCaptured(capture));
}

} // namespace sleuth

#include "core/compare/conclusion.h"

#include "core/engine/judge/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostNotedGaps = 20;

std::string describeDifferences(const Case& found, const CaptureReport& leading) {
    const auto differing =
        std::ranges::count_if(found.captures, [](const CaptureReport& report) { return !report.findings.empty(); });
    const Finding& finding = leading.findings[0];
    const std::string& name = leading.capture.name;
    const auto shapeIn = [&](const Run& run) {
        const TensorValue& value = run.find(name)->value;
        return fmt::format("{} {}{} in {}", value.dtype().name(), shapeText(value.shape),
                           value.isSparse() ? " " + value.layout : "", run.savedAs);
    };
    const auto& [reference, varied] = finding.example;
    std::string first = fmt::format("In `{}`, {}", name, describe(finding, leading.capture));
    if (finding.missing)
        first = fmt::format("`{}` is in {} and not in {}", name, reference->savedAs, varied->savedAs);
    else if (finding.reshaped && leading.capture.value.isSparse())
        first = fmt::format("The structure of `{}` differs: {}, {}", name, shapeIn(*reference), shapeIn(*varied));
    else if (finding.reshaped)
        first = fmt::format("`{}` is {}, and {}", name, shapeIn(*reference), shapeIn(*varied));
    return differing == 1 ? first : fmt::format("{}; {} of {} tensors differ", first, differing, found.captures.size());
}

std::string describeAgreement(const Coverage& coverage, const Case& found) {
    const std::size_t count = found.captures.size();
    const std::string subject = count == 1   ? "The tensor"
                                : count == 2 ? "Both tensors"
                                             : fmt::format("All {} tensors", count);
    const std::string files = found.runs.size() == 2 ? "both files" : fmt::format("all {} files", found.runs.size());
    const char* plural = count == 1 ? "s" : "";
    if (found.tolerance)
        return fmt::format("{} agree{} in {} within rtol {} and atol {}{}", subject, plural, files,
                           found.tolerance->relative, found.tolerance->absolute,
                           coverage.printed > 0 ? ", as far as the printed digits go" : "");
    if (coverage.printed > 0)
        return fmt::format("{} agree{} in {} as far as the printed digits go; that does not prove equal bits", subject,
                           plural, files);
    return fmt::format("{} {} the same bits in {}", subject, count == 1 ? "has" : "have", files);
}

} // namespace

void concludeComparison(const Coverage& coverage, Case& found) {
    std::span<const std::string> gaps = coverage.gaps;
    found.complete = gaps.empty();
    if (const CaptureReport* leading = leadingCapture(found)) {
        found.verdict = Verdict::Diverges;
        found.reason = asSentence(describeDifferences(found, *leading));
    } else if (!gaps.empty()) {
        found.verdict = Verdict::Inconclusive;
        found.reason = asSentence("no difference was found, but " + gaps[0]);
        gaps = gaps.subspan(1);
    } else {
        found.verdict = Verdict::Stable;
        found.reason = asSentence(describeAgreement(coverage, found));
    }

    for (const std::string& gap : gaps.first(std::min(gaps.size(), mostNotedGaps)))
        found.notes.push_back(asSentence(gap));
    if (gaps.size() > mostNotedGaps)
        found.notes.push_back(
            fmt::format("{} more tensors or files were not compared in full.", gaps.size() - mostNotedGaps));
    if (coverage.printed > 0 && found.verdict != Verdict::Stable)
        found.notes.emplace_back("Prints are compared as far as their digits go; smaller differences do not show.");
    const auto differsAsBytes = [](const CaptureReport& report) {
        return report.capture.value.dtype().kind() == DType::Kind::Opaque && !report.findings.empty() &&
               !report.findings[0].elements.empty();
    };
    if (const auto opaque = std::ranges::find_if(found.captures, differsAsBytes); opaque != found.captures.end())
        found.notes.push_back(fmt::format("`{}` is {}, which is compared as bytes, with any padding.",
                                          opaque->capture.name, opaque->capture.value.dtype().name()));
}

} // namespace sleuth

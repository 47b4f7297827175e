#include "core/engine/judge/file_reasons.h"

#include "core/model/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {

Message tellDifferenceOfFiles(const Case& found, const Finding& finding, const Capture& capture) {
    const auto typeIn = [&](const RunPtr& run) {
        const Capture* own = run->find(capture.name);
        return fmt::format("{} in {}", own ? typeText(own->value) : "missing", labelOf(*run));
    };
    const auto& [reference, varied] = finding.example;
    Message first = say("values-differ", capture.name, describe(finding, capture));
    if (finding.missing)
        first = say("tensor-missing", capture.name, labelOf(*reference), labelOf(*varied));
    else if (finding.reshaped && capture.value.isSparse())
        first = say("structures-differ", capture.name, typeIn(reference), typeIn(varied));
    else if (finding.reshaped)
        first = say("shapes-differ", capture.name, typeIn(reference), typeIn(varied));
    const auto differing =
        std::ranges::count_if(found.captures, [](const CaptureReport& report) { return !report.findings.empty(); });
    return joinClauses({first, differing == 1 ? Message() : say("tensors-differ", differing, found.captures.size())});
}

Message tellAgreementOfFiles(const Case& found, const std::optional<Tolerance>& tolerance) {
    const std::size_t count = found.captures.size();
    const std::string tensors = count == 1   ? "the tensor"
                                : count == 2 ? "both tensors"
                                             : fmt::format("all {} tensors", count);
    const std::string agree = tensors + (count == 1 ? " agrees" : " agree");
    const std::string files = found.runs.size() == 2 ? "both files" : fmt::format("all {} files", found.runs.size());
    const bool hasPrints = std::ranges::any_of(found.runs, [](const RunPtr& run) {
        return std::ranges::count(run->captures, Role::Printed, &Capture::role) > 0;
    });
    if (tolerance)
        return say("within-tolerance", agree, files, fmt::format("{}", tolerance->relative),
                   fmt::format("{}", tolerance->absolute), hasPrints ? ", as far as the printed digits go" : "");
    return hasPrints ? say("same-digits", agree, files)
                     : say("same-bits", tensors + (count == 1 ? " has" : " have"), files);
}

} // namespace sleuth

#include "core/engine/suite/test_case.h"

#include "core/engine/judge/judge.h"
#include "core/engine/suite/owners.h"

namespace sleuth {

Case withoutFindings(Case found) {
    found.captures.clear();
    found.findings.clear();
    return found;
}

std::map<std::string, Case> casesOfTests(const Case& found, const std::string& soleTest) {
    const Owners owners(*found.runs.front());
    Case shared = withoutFindings(found);
    // They may be about any of the tests.
    if (soleTest.empty()) {
        shared.notes.clear();
        shared.doubts.clear();
    }
    std::map<std::string, Case> cases;
    const auto caseOf = [&](const std::string& test) -> Case& { return cases.try_emplace(test, shared).first->second; };
    for (const RunFinding& finding : found.findings)
        if (const std::string test = finding.test.empty() ? soleTest : owners.ofResult(finding.test); !test.empty())
            caseOf(test).findings.push_back(finding);
    for (const CaptureReport& report : found.captures)
        if (const std::string test = owners.ofValue(report.capture.name); !test.empty() && !report.findings.empty())
            caseOf(test);
    for (const CaptureReport& report : found.captures)
        if (const auto its = cases.find(owners.ofValue(report.capture.name)); its != cases.end())
            its->second.captures.push_back(report);
    for (auto& entry : cases)
        judge(entry.second);
    return cases;
}

} // namespace sleuth

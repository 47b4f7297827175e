#pragma once

#include "core/model/case.h"

namespace sleuth {

/// What a case has to say about one test of a suite.
struct TestReport {
    enum class Standing {
        Stable,   ///< It passed in every run, and every factor was tried on it.
        Diverges, ///< Its outcome, or a value that it probes, has a finding.
        Fails,    ///< Alike in every run, so what follows its failure was not tested.
        Skipped,  ///< In every run. An expected failure counts as skipped.
        Untested, ///< Some run never reached it, or some factor was not tried.
    };

    std::string name;
    Standing standing = Standing::Untested;
    /// A clause that follows the name, such as "failed at test_io.py:4: assert 1 == 2".
    std::string reason;
};

/// By name. Empty unless the scenario is a test suite.
[[nodiscard]] std::vector<TestReport> testReports(const Case& found);

/// "passed", or "failed at test_io.py:4: assert 1 == 2".
[[nodiscard]] std::string describe(const TestResult& result);

[[nodiscard]] inline bool fails(const TestResult& result) {
    return result.outcome == "failed" || result.outcome == "error";
}

} // namespace sleuth

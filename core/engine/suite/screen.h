#pragma once

// Two runs of a whole suite, which tell the few tests that deserve a search from the many that do not.

#include "core/engine/investigate.h"
#include "core/engine/suite/suite_request.h"

namespace sleuth {

struct ScreenedTest {
    enum class Sign {
        None,     ///< It passed in both runs, and asserted the same bits.
        Unknown,  ///< `why` says what kept the runs from telling.
        Probes,   ///< It passed in both, and hands values to `probe`, which count under every factor.
        Fails,    ///< In both runs.
        Differs,  ///< In its outcome, or in the values that it asserts.
        Troubles, ///< It writes astray, or leaves out a result that does not bear its name.
    };

    Sign sign = Sign::Unknown;
    Message why;
};

struct Screening {
    /// Without subtests.
    std::map<std::string, ScreenedTest> tests;
    /// Why tests may be missing. Mostly empty.
    Message obstacle;
    /// Memory and threads that the tests use, and that no run can vary.
    std::vector<Message> notVaried;
};

/// Throws Stopped.
[[nodiscard]] Screening screenSuite(const SuiteRequest& suite, const Observer& observer, const std::stop_token& stop);

} // namespace sleuth

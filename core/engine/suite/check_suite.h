#pragma once

// What `pytest --tensorsleuth` asks for: a verdict on each test, at the cost of few runs for all but the suspects.

#include "core/engine/investigate.h"
#include "core/engine/suite/suite_request.h"

namespace sleuth {

/// It is cleared if it has neither a case nor a doubt.
struct CheckedTest {
    /// With its findings alone, if one of them fails it.
    std::optional<Case> found;
    /// It writes astray, crashes or hangs under some conditions, so a plain run may not survive it.
    bool harmsItsProcess = false;
    /// Why it could not be checked.
    Message doubt;
};

struct CheckedSuite {
    std::map<std::string, CheckedTest> tests;
    std::size_t suspects = 0;
    /// As in a Screening.
    Message obstacle;
    std::vector<Message> notVaried;
};

/// Throws Stopped.
[[nodiscard]] CheckedSuite checkSuite(SuiteRequest suite, const Observer& observer, const std::stop_token& stop);

} // namespace sleuth

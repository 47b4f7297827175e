#pragma once

#include "core/model/cause.h"
#include "core/model/request.h"

#include <functional>
#include <set>

namespace sleuth {

struct SuiteRequest {
    /// pytest's.
    std::vector<std::string> arguments;
    std::string python;
    double testSeconds = 120;
    /// Every test is a suspect.
    bool examinesAll = false;
    /// As `python -m pytest` does, and the `pytest` script does not.
    bool searchesWorkingFolder = true;
    /// Whether a finding fails its test.
    std::function<bool(Cause, bool rounding)> fails;
    std::shared_ptr<WarmServers> warmServers;
};

/// The tests whose names hash to `index`, modulo `count`. The first of one is the whole suite.
struct Share {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
};

/// Runs the share, with one digest for all that each test hands to assertions.
[[nodiscard]] Request requestToScreen(const SuiteRequest& suite, Share share, const std::set<std::string>& without);

/// Runs these tests or files, and captures each value that they hand to assertions.
[[nodiscard]] Request requestToExamine(const SuiteRequest& suite, const std::vector<std::string>& names);

} // namespace sleuth

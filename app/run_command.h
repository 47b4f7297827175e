#pragma once

#include "core/analysis/investigate.h"

#include <string>
#include <vector>

namespace sleuth {

struct RunOptions {
    Request request;
    /// "-" for standard output, in place of the report.
    std::string jsonPath;
    std::vector<std::string> failOn{"faults"};
    bool quiet = false;
};

/// `tensorsleuth run`. Returns the exit status; throws for bad options.
[[nodiscard]] int runScenario(const RunOptions& options, const std::stop_token& stop);

} // namespace sleuth

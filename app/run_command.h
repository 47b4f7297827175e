#pragma once

#include "core/analysis/investigate.h"

#include <string>
#include <vector>

namespace sleuth {

struct RunOptions {
    std::vector<std::string> scenarios;
    /// For each of them.
    Request request;
    bool memcheck = false;
    /// "-" for standard output, in place of the report.
    std::string jsonPath;
    std::vector<std::string> failOn{"faults"};
    bool quiet = false;
};

/// `tensorsleuth run`. Returns the exit status; throws for bad options.
[[nodiscard]] int runScenarios(const RunOptions& options, const std::stop_token& stop);

} // namespace sleuth

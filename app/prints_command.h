#pragma once

#include "core/prints/printer.h"

#include <stop_token>

namespace sleuth {

struct PrintsOptions {
    /// A scenario, a case file, or files of tensors.
    std::vector<std::string> sources;
    std::vector<std::string> scenarioArguments;
    /// A text with old prints, in place of the sources.
    std::string expectPath;
    bool ignoresWhiteSpace = false;
    /// The first also runs the scenario.
    std::vector<std::string> pythons;
    std::vector<std::string> printers;
    /// Names, or patterns as the shell has them.
    std::vector<std::string> captures;
    /// Unless 0, the number of the run to show.
    int run = 0;
    bool runsOnce = false;
    double timeoutSeconds = 120;
    PrintOptions print;
    bool showsAll = false;
    /// "-" for standard output, in place of the report.
    std::string jsonPath;
    bool quiet = false;
};

/// `tensorsleuth prints`. Returns the exit status; throws for bad input.
[[nodiscard]] int showPrints(const PrintsOptions& options, const std::stop_token& stop);

} // namespace sleuth

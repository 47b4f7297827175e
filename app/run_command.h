#pragma once

#include "core/engine/investigate.h"
#include "core/model/options.h"
#include "core/tensor/default_tolerance.h"

#include <string>
#include <vector>

namespace sleuth {

struct RunOptions {
    /// Or saved cases.
    std::vector<std::string> scenarios;
    /// For each of them, but for its interpreter and its options, which follow.
    Request request;
    GivenOptions given;
    std::vector<std::string> pythons;
    std::vector<std::string> torchVersions;
    bool memcheck = false;
    /// See AnswerFiles.
    std::vector<std::string> answerFiles;
    GivenTolerance tolerance;
    /// "-" for standard output, in place of the report.
    std::string jsonPath;
    std::string savePath;
    /// Each in the format that its suffix names.
    std::vector<std::string> outputs;
    bool omitsNaturalRuns = false;
    std::vector<std::string> failOn{"faults"};
    bool quiet = false;
};

/// `tensorsleuth run`. Returns the exit status; throws for bad options.
[[nodiscard]] int runScenarios(const RunOptions& options, const std::stop_token& stop);

} // namespace sleuth

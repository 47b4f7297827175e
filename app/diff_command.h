#pragma once

#include "core/tensor/default_tolerance.h"

#include <string>
#include <vector>

namespace sleuth {

struct DiffOptions {
    std::string beforePath;
    std::string afterPath;
    /// For the later case. See AnswerFiles.
    std::vector<std::string> answerFiles;
    GivenTolerance tolerance;
    /// "-" for standard output, in place of the report.
    std::string jsonPath;
};

/// `tensorsleuth diff`. Returns the exit status; throws for bad input.
[[nodiscard]] int diffCases(const DiffOptions& options);

} // namespace sleuth

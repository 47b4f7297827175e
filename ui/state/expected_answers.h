#pragma once

#include "core/engine/answers/answer_files.h"

#include <string>

namespace sleuth {

/// Where the right answers are, and how far off a result may be.
struct ExpectedAnswers {
    /// Empty if there are none.
    std::string file;
    GivenTolerance tolerance;

    /// Before any run, so that a bad file costs none. Throws if it is one.
    [[nodiscard]] AnswerFiles read(const std::stop_token& stop) const {
        return file.empty() ? AnswerFiles() : AnswerFiles({file}, tolerance, stop);
    }
};

} // namespace sleuth

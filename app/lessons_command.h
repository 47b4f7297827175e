#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

struct LessonOptions {
    /// None for all.
    std::vector<std::string> lessons;
    std::string python;
    /// At most one of these three. Without any, the lessons are listed.
    std::string handoutPath;
    std::string scriptToCheck;
    bool rehearses = false;
    bool withAnswers = false;
};

/// `tensorsleuth lessons`. Returns the exit status; throws for bad options.
[[nodiscard]] int runLessons(const LessonOptions& options, const std::stop_token& stop);

} // namespace sleuth

#pragma once

// Running a lesson's scripts. Nothing about a lesson is recorded: even its right answer is computed when it is needed.

#include "core/engine/investigate.h"
#include "core/engine/memcheck/memchecker.h"
#include "core/lessons/grade.h"

namespace sleuth {

/// With what the lesson's page needs from the runs.
[[nodiscard]] Request requestFor(const LessonText& lesson, Request request);

/// Keeps the interpreter warm from one script to the next. Its calls block, and throw Stopped.
class Examiner {
public:
    /// `python` is empty to have one chosen.
    Examiner(std::string python, std::stop_token stop);

    /// With memcheck, if the lesson asks for it.
    [[nodiscard]] Case investigate(const Lesson& lesson, const std::filesystem::path& script);

    /// A baseline run of the solution. Throws BadLesson if it fails or has no result.
    [[nodiscard]] RunPtr rightAnswer(const Lesson& lesson);

private:
    Request request_;
    std::stop_token stop_;
    Memchecker memchecker_;
};

/// One thing that must hold if a lesson is to work in class.
struct Rehearsed {
    std::filesystem::path script;
    bool holds = false;
    std::string sentence;
};

/// Runs each script of the lesson: the exercise must show what the page says, the solution pass, and the rest not.
[[nodiscard]] std::vector<Rehearsed> rehearse(const Lesson& lesson, Examiner& examiner);

} // namespace sleuth

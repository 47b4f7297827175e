#pragma once

#include "core/lessons/lesson.h"
#include "core/model/case.h"

namespace sleuth {

struct Grade {
    enum class Kind {
        Solved,
        StillVaries, ///< A finding is left that is more than rounding.
        Wrong,       ///< The same in every run, and not the right answer.
        Unjudged,
    };

    Kind kind = Kind::Unjudged;
    /// For the student. Names stand in `backquotes`.
    std::string sentence;
    /// Where to look, if anywhere.
    std::string capture;
    std::optional<std::uint64_t> element;
};

/// "Solved", "Not yet" and so on.
[[nodiscard]] std::string_view titleOf(Grade::Kind kind);

/// `answer` is a run of the lesson's solution. Each of its results must be a result of `found` too, and as good as
/// equal.
[[nodiscard]] Grade grade(const LessonText& lesson, const Case& found, const Run& answer,
                          Audience audience = Audience::Terminal);

} // namespace sleuth

#pragma once

#include "core/lessons/trial.h"

namespace sleuth {

/// One HTML file that needs no network, with pictures from a run that is made for it. The prediction has a printed
/// page to itself. `withAnswers` adds the right choice, the hint and the solution.
/// Throws BadLesson if the exercise cannot be run here, or Stopped.
[[nodiscard]] std::string makeHandout(const Lesson& lesson, Examiner& examiner, bool withAnswers);

} // namespace sleuth

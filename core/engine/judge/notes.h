#pragma once

#include "core/engine/plan/evidence.h"

namespace sleuth {

/// What the user should know beside the findings, which must be collected: what was masked, left out or discarded.
[[nodiscard]] std::vector<Message> writeNotes(const Evidence& evidence, const Case& found);

/// How many natural runs differ from the first in a result, their printed text or their outcome.
[[nodiscard]] int countDifferingNaturalRuns(const Evidence& evidence, const Case& found);

/// "`a`, `b`, `c` and 7 more".
[[nodiscard]] std::string someOf(const std::vector<std::string>& names);

/// Adds that note, if one of the runs calls for it and it is not there yet.
void noteSwitchedOffCompilation(const std::vector<RunPtr>& runs, std::vector<Message>& notes);

} // namespace sleuth

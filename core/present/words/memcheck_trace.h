#pragma once

// Memcheck's evidence for someone who has not read Valgrind's manual.

#include "core/present/words/trace.h"

namespace sleuth {

/// How far memcheck got, and what it says of one capture. `report` may be null.
[[nodiscard]] std::string memcheckSummary(const Case& found, const CaptureReport* report);

/// The user's lines first, which Valgrind cannot see in a Python script: where garbage begins, and where it shows. Then
/// memcheck's errors. Mere uses of garbage outside the user's code are folded into one row.
[[nodiscard]] std::vector<TraceRow> memcheckTrace(const Case& found);

} // namespace sleuth

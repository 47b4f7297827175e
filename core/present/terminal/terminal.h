#pragma once

#include "core/model/case.h"
#include "core/present/terminal/style.h"

#include <string>

namespace sleuth {

/// The verdict and its reason, as one line.
[[nodiscard]] std::string verdictLine(Verdict verdict, const std::string& reason, const Style& style);

/// That line, then the findings with their maps, the notes, and what was run.
[[nodiscard]] std::string terminalReport(const Case& found, const Style& style);

} // namespace sleuth

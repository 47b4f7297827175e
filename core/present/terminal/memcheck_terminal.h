#pragma once

#include "core/model/case.h"
#include "core/present/terminal/style.h"

#include <string>

namespace sleuth {

/// The line that belongs right under the verdict if memcheck fell short and the reason does not say so; else nothing.
[[nodiscard]] std::string memcheckWarning(const Case& found, const Style& style);

/// Definedness beside the factors' evidence, then the errors. Nothing if memcheck did not run.
[[nodiscard]] std::string memcheckSection(const Case& found, const Style& style);

} // namespace sleuth

#pragma once

#include "core/prints/sheet.h"

namespace sleuth {

/// Fills `found.prints`, in one child process, for the first few captures that matter. A printer that is missing, or
/// whose print would be long, is kept as an error. A stop or a failure leaves a note in their place.
/// `python` is started, so it is `found.environment.python` only if the case was run here: a case file's paths are
/// a stranger's. Empty has one chosen.
void keepPrints(Case& found, const std::string& python, const std::stop_token& stop);

/// `found.prints` with their losses and warnings, one sheet for each capture. Runs nothing.
[[nodiscard]] std::vector<PrintSheet> keptSheets(const Case& found);

} // namespace sleuth

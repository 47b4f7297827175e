#pragma once

#include "core/engine/plan/evidence.h"
#include "core/model/message.h"

namespace sleuth {

/// What a reason may claim, and memcheck may have to take back.
inline constexpr std::string_view memoryClearedBefore = "no memory fault was found, but ";
inline constexpr std::string_view memoryClearedAfter = "; no memory fault was found";

/// Fills in all that follows from the evidence: captures, findings, notes, verdict and reason.
/// `unfinished` says why experiments are missing, as a clause; it is empty when none is.
void judge(const Evidence& evidence, const std::string& unfinished, Case& found);

/// Why a run with new blocks filled leaves the heap experiments in doubt, as a clause; or nothing.
[[nodiscard]] std::string failedCanary(const Run& run);

/// "; look at repro.py:12 (aten::mm)", to follow a clause. Empty if no culprit is known.
[[nodiscard]] std::string pointAt(const OriginPtr& origin);

} // namespace sleuth

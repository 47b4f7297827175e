#pragma once

// The same clauses as in reasons.h, for a comparison of files.

#include "core/model/case.h"

namespace sleuth {

[[nodiscard]] Message tellDifferenceOfFiles(const Case& found, const Finding& finding, const Capture& capture);

[[nodiscard]] Message tellAgreementOfFiles(const Case& found, const std::optional<Tolerance>& tolerance);

} // namespace sleuth

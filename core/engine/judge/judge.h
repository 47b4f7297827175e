#pragma once

#include "core/model/case.h"

namespace sleuth {

/// Ranks the case's findings and doubts, and sets its verdict and reason. It reads neither of those and changes nothing
/// else, so whoever adds a finding or a doubt calls it again.
///
/// A fault outranks every doubt. A doubt outranks unseeded numbers and rounding, and those outrank `stable`.
void judge(Case& found);

} // namespace sleuth

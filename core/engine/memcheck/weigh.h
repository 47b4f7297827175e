#pragma once

#include "core/model/case.h"

namespace sleuth::memcheck {

/// Puts the evidence into a judged case, and amends its findings, verdict and reason. It can only make them worse:
///  - garbage in a result from memory that fills cannot reach is a finding;
///  - what neither the fills nor memcheck could judge, and a memcheck that fell short, leave the case inconclusive;
///  - garbage that the fills varied without effect leaves the verdict alone, and leads the reason.
void weigh(MemcheckEvidence evidence, Case& found);

} // namespace sleuth::memcheck

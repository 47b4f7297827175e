#pragma once

#include "core/model/case.h"

namespace sleuth::memcheck {

/// Puts the evidence into a case, adds what follows from it, and has the case judged again:
///  - garbage in a result from memory that fills cannot reach is a finding;
///  - what neither the fills nor memcheck could judge is a doubt, and so is a memcheck that fell short;
///  - garbage that the fills varied without effect is a doubt of the kind that leaves the verdict alone.
void weigh(MemcheckEvidence evidence, Case& found);

} // namespace sleuth::memcheck

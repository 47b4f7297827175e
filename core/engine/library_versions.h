#pragma once

#include "core/model/case.h"

namespace sleuth {

/// Adds to the case's facts the version of each installed package that has a frame on one of its Python stacks.
void addVersionsOnStacks(Case& found);

} // namespace sleuth

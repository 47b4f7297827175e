#pragma once

#include "core/engine/factors/factor.h"

namespace sleuth {

/// For a factor with sites: adds an origin for each site at which varying it is alone enough to change one of these
/// subjects. Failing that, a note says so.
void findGuiltyUses(Experiment& experiment, const Factor& factor, const Subjects& subjects);

} // namespace sleuth

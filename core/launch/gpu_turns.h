#pragma once

#include "core/launch/runner.h"

#include <memory>

namespace sleuth {

/// Two runs of a model rarely fit on one GPU, and a library that is short of memory there chooses other kernels.
/// The result makes its runs one at a time once any has used a GPU. Where `mayUseGpu`, the first run is alone too.
[[nodiscard]] std::unique_ptr<Runner> takingTurnsOnGpus(std::unique_ptr<Runner> runner, bool mayUseGpu);

} // namespace sleuth

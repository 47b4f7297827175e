#pragma once

#include "core/model/case.h"

#include <stop_token>

namespace sleuth {

class WarmServers;

/// Runs the case's script again for the values of a step and its neighbours. Throws CannotRun or Stopped.
[[nodiscard]] std::vector<StepValues> runToStep(const Case& found, const Timeline& timeline, std::uint32_t step,
                                                const std::shared_ptr<WarmServers>& warmServers,
                                                const std::stop_token& stop);

} // namespace sleuth

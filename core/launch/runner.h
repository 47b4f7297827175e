#pragma once

#include "core/model/run.h"

#include <stop_token>

namespace sleuth {

/// Runs one scenario under given conditions.
class Runner {
public:
    Runner() = default;
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    virtual ~Runner() = default;

    /// Blocks. Called from several threads at once, each with a number of its own.
    /// Throws Stopped, or CannotRun for a failure that is not the scenario's outcome.
    [[nodiscard]] virtual Run run(int number, const Conditions& conditions, double timeoutSeconds,
                                  const std::stop_token& stop) = 0;
};

} // namespace sleuth

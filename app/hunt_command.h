#pragma once

#include "core/hunt/run_hunt.h"

namespace sleuth {

struct HuntOptions {
    HuntRequest request;
    /// Chooses the interpreter, as in `run`.
    std::string torchVersion;
    std::string jsonPath;
    /// If any, they are merged and nothing is run.
    std::vector<std::string> shardsToMerge;
    bool onlyLists = false;
    bool quiet = false;
};

/// Returns the exit status.
[[nodiscard]] int huntOperators(HuntOptions options, const std::stop_token& stop);

} // namespace sleuth

#pragma once

#include "core/model/message.h"

#include <functional>
#include <string>
#include <vector>

namespace sleuth {

/// What a built-in scenario's bug may depend on.
struct MachineFacts {
    std::vector<std::string> cpuFeatures;
    /// Gives what `torch.__config__.show()` does, or nothing. It costs a run, so it is called only if it matters.
    std::function<std::string()> torchBuild;
    /// How to choose another torch, such as "with --python".
    Message otherTorchHint;
};

/// Says which of the conditions called `needs` this machine does not meet.
[[nodiscard]] std::vector<Message> explainUnmetNeeds(const std::string& needs, const MachineFacts& facts);

} // namespace sleuth

#pragma once

#include "core/hunt/hunt.h"
#include "core/launch/fork_server.h"

#include <nlohmann/json_fwd.hpp>

namespace sleuth {

/// Imports torch, and its samples unless the calls are the user's own. Throws CannotRun or Stopped.
[[nodiscard]] std::shared_ptr<ForkServer> startHuntServer(const std::string& python, const HuntSettings& settings,
                                                          const std::stop_token& stop);

/// Our end of one of that server's children. The other is core/guest/python/_tensorsleuth/hunt.
class Hunter {
public:
    Hunter(std::shared_ptr<ForkServer> server, const HuntSettings& settings, double timeoutSeconds);

    /// Waits for the answer, as long as it takes: the hunter times its own calls. Throws CannotRun or Stopped.
    [[nodiscard]] nlohmann::json ask(const nlohmann::json& order, const std::stop_token& stop);

private:
    void send(const nlohmann::json& message) const;

    std::shared_ptr<ForkServer> server_;
    RunFolder folder_;
    Descriptor orders_;
    Descriptor answers_;
    Descriptor status_;
};

} // namespace sleuth

#pragma once

#include "core/model/case.h"

#include <functional>
#include <memory>
#include <stop_token>

namespace sleuth {

/// Runs scenarios under Valgrind's memcheck. Keep one for as long as more may come: it holds on to each interpreter
/// that has done its importing, which under Valgrind takes over a minute for torch.
class Memchecker {
public:
    using StageCallback = std::function<void(const std::string&)>;

    /// Starts nothing yet.
    Memchecker();
    ~Memchecker();

    /// Runs the scenario of an investigated case under Valgrind, sets `found.memcheck`, adds findings and doubts,
    /// and has it judged again; so to try again, pass another copy of the case as it was before. Blocks, and does not
    /// throw: what keeps memcheck from running is the evidence's obstacle. Calls from several threads take turns.
    /// `onStage` may be empty. `timeoutSeconds` is that of a native run.
    void addTo(Case& found, const StageCallback& onStage, const std::stop_token& stop, double timeoutSeconds = 120);

private:
    class Engine;

    std::unique_ptr<Engine> engine_;
};

} // namespace sleuth

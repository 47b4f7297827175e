#pragma once

#include "core/base/descriptor.h"

#include <map>
#include <string>
#include <vector>

namespace sleuth {

struct Command {
    /// The program, looked up on PATH, and its arguments.
    std::vector<std::string> words;
    /// Set on top of our own environment.
    std::map<std::string, std::string> environment;
    /// Descriptors, not owned; -1 for /dev/null.
    int input = -1;
    int output = -1;
    int error = -1;
};

/// A process under a keeper (core/guest/keeper), which ends it and all that it started when this object goes,
/// or when we are killed.
class KeptProcess {
public:
    explicit KeptProcess(const Command& command);
    /// Runs nothing, and removes the folder when this object goes or we are killed.
    [[nodiscard]] static KeptProcess removerOf(const std::string& folder);

    KeptProcess(const KeptProcess&) = delete;
    KeptProcess& operator=(const KeptProcess&) = delete;
    /// Waits until the keeper has cleaned up.
    ~KeptProcess();

    /// Gives the wait status, as an int, once the program and its descendants are gone.
    [[nodiscard]] int statusSource() const { return lifeline_.get(); }
    void end() const;

private:
    KeptProcess(std::vector<std::string> keeperWords, const Command& streams);

    Descriptor lifeline_;
    pid_t keeper_ = -1;
};

/// Two connected sockets, closed on exec.
[[nodiscard]] std::pair<Descriptor, Descriptor> socketPair();

} // namespace sleuth

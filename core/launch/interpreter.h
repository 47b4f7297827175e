#pragma once

#include "core/model/scenario.h"

#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

struct Interpreter {
    /// What we start, which may be a wrapper.
    std::string command;
    /// What it calls itself: sys.executable.
    std::string executable;
    std::string version;
    /// Where it came from, as a phrase: "the system's".
    std::string choice;
    /// Name to version. Filled by `findInterpreters` only.
    std::map<std::string, std::string> libraries;
};

/// What a script needs, as read from its source and that of the user's modules that it imports.
struct ScriptNeeds {
    /// Libraries that can be imported before the script starts without changing what it does.
    std::vector<std::string> preimports;
    /// It builds sets or calls hash(), so more hash seeds are worth their cost.
    bool usesHashes = false;
};

struct ScriptHost {
    Interpreter interpreter;
    ScriptNeeds needs;
};

/// Takes `requested` if that is not empty; else the first that has what the script imports, of the environment that
/// this program is installed in, the active one and the system's.
/// Throws CannotRun for a syntax error, a missing module, or an interpreter that is none.
[[nodiscard]] ScriptHost chooseInterpreter(const Scenario& scenario, const std::string& requested,
                                           const std::stop_token& stop);

/// The working interpreters among the active one, the system's and conda's environments.
[[nodiscard]] std::vector<Interpreter> findInterpreters(const std::stop_token& stop);

/// Throws CannotRun if it is none.
[[nodiscard]] Interpreter describeInterpreter(const std::string& command, const std::stop_token& stop);

/// The script that an interpreter is given to run.
[[nodiscard]] std::string agentPath();

} // namespace sleuth

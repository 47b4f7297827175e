#pragma once

#include <map>
#include <string>
#include <vector>

namespace sleuth {

/// What a scenario ran on.
struct Environment {
    /// These three are empty for a native program.
    std::string python;
    std::string pythonVersion;
    /// Why this interpreter, as a phrase: "as asked", "the active environment".
    std::string pythonChoice;
    /// Library name to version.
    std::map<std::string, std::string> libraries;
    /// What the fork server imported once for all runs.
    std::vector<std::string> preimported;
    std::vector<std::string> cpuFeatures;
    /// Further facts for a bug report, by name: the system, the CPU's model, how torch was built.
    std::map<std::string, std::string> facts;
};

} // namespace sleuth

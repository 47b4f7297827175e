#pragma once

// Options that mean the same in several subcommands.

#include "core/tensor/default_tolerance.h"

#include <CLI/CLI.hpp>

namespace sleuth {

/// It takes one value each time, so that it cannot swallow the scenario.
inline CLI::Option* addRepeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                                  const char* help, const char* placeholder) {
    return command.add_option(name, values, help)->allow_extra_args(false)->option_text(placeholder);
}

inline void addOutputFiles(CLI::App& command, std::vector<std::string>& outputs) {
    addRepeatable(command, "-o,--output", outputs, "Write a report: .html, .md, .json, .xml (JUnit), .csv or .sleuth",
                  "FILE");
}

inline void addOutputOptions(CLI::App& command, std::vector<std::string>& outputs, bool& omitsNaturalRuns,
                             std::vector<std::string>& failOn) {
    addOutputFiles(command, outputs);
    command.add_flag("--no-natural", omitsNaturalRuns,
                     "Leave natural runs, whose garbage may be private, out of the files");
    addRepeatable(command, "--fail-on", failOn,
                  "What fails: causes, rounding, memory, faults (the default), any or none", "A,B")
        ->delimiter(',');
}

inline void addAnswerOptions(CLI::App& command, std::vector<std::string>& files, GivenTolerance& tolerance) {
    addRepeatable(command, "--expected", files, "The right answers: a tensor file, a folder, or the case of a good run",
                  "[NAME=]FILE");
    command.add_option("--rtol", tolerance.relative, "Relative tolerance for --expected (by dtype)")->option_text("X");
    command.add_option("--atol", tolerance.absolute, "Absolute tolerance for --expected (by dtype)")->option_text("X");
}

} // namespace sleuth

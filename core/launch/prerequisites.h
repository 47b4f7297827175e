#pragma once

#include "core/model/scenario.h"

#include <stop_token>

namespace sleuth {

/// Something that built-in scenarios need, and tensorsleuth itself does not.
struct Prerequisite {
    /// Such as "libtorch".
    std::string name;
    /// How to get it, as a clause.
    std::string remedy;
    bool present = false;
    /// The names of those that need it.
    std::vector<std::string> scenarios;
};

/// Asks the compiler and the interpreter that a run would use, which takes a moment. Throws Stopped.
[[nodiscard]] std::vector<Prerequisite> checkPrerequisites(const std::stop_token& stop);

/// "missing here: libtorch"; or nothing, if the scenario has what it needs.
[[nodiscard]] std::string describeLack(const std::vector<Prerequisite>& checked, const std::string& scenario);

} // namespace sleuth

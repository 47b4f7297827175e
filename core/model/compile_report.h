#pragma once

#include "core/model/source_line.h"

#include <map>
#include <set>
#include <string>

namespace sleuth {

/// Compiled code that gave another result than eager on equal inputs, and not by rounding.
struct Miscompilation {
    /// "Dynamo", "AOTAutograd", "Inductor", "torch.jit.trace" and the like; or "operator" for a custom operator that
    /// misleads the compiler. Empty if it is not known.
    std::string stage;
    /// A clause, such as "the result is wrong in 3 of 8 elements". For a custom operator it lacks the subject.
    std::string what;
    /// Of the first node that goes wrong, if that is known.
    SourceLine at;
    std::string op;
    bool isUsers = false;
    /// The values were right, but share their memory in another way, which only a later write would show.
    bool isLatent = false;
    /// Under `CompileCheck::CutOut`. It has not been run.
    std::string script;
};

/// What a run saw of compiled code. A case file does not keep it.
struct CompileReport {
    /// By the agent's number for each.
    std::map<int, Miscompilation> faults;
    /// The reasons for which results differed from eager's without a fault of the compiler's.
    bool rounds = false;
    bool drawsRandomNumbers = false;
    bool readsUnwrittenMemory = false;
    /// Clauses on why some code could not be checked.
    std::set<std::string> obstacles;
    /// torch.compile was asked for, and gave way to a watch on the operators.
    bool wasSwitchedOff = false;
};

} // namespace sleuth

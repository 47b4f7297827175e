#pragma once

#include "core/run/conditions.h"
#include "core/tensor/tensor_value.h"

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace sleuth {

/// A line of the user's own code. Line 0 means unknown.
struct SourceLine {
    std::string file;
    int line = 0;

    [[nodiscard]] bool known() const { return line > 0; }
    auto operator<=>(const SourceLine&) const = default;
};

/// How a value came to be captured. All but leftovers are the scenario's results.
enum class Role { Printed, Saved, Probed, ModuleState, Leftover };

struct Capture {
    std::string name;
    Role role = Role::Leftover;
    SourceLine at;
    TensorValue value;
    /// The same object was captured earlier in this run, and has not been written since.
    bool repeatsEarlier = false;
    std::string device = "cpu";

    /// Taken when the script had ended, so it depends on where that was.
    [[nodiscard]] bool takenAtEnd() const { return role == Role::ModuleState || role == Role::Leftover; }
};

/// A value that should have been captured and could not be.
struct Omission {
    std::string name;
    Role role = Role::Leftover;
    std::string reason;
};

struct Outcome {
    enum class Kind { Finished, Raised, Exited, Crashed, TimedOut, Flooded };

    Kind kind = Kind::Finished;
    /// The exception's type, the exit status, the signal's name, or the limit that was passed.
    std::string what;
    std::string message;
    SourceLine at;

    [[nodiscard]] bool finished() const { return kind == Kind::Finished; }
    /// Messages are left out: they are compared as text, where addresses and times can be masked.
    [[nodiscard]] bool sameAs(const Outcome& other) const {
        return kind == other.kind && what == other.what && at == other.at;
    }
};

/// A phrase that follows "the run", such as "raised KeyError at repro.py:4: 'x'".
[[nodiscard]] std::string describe(const Outcome& outcome);

/// "repro.py:4", without the folder.
[[nodiscard]] std::string describe(const SourceLine& at);

struct OperatorCall {
    std::string name;
    SourceLine at;
    /// Changes when the bits of any output do.
    std::string digest;
};

/// One execution. Immutable once it has ended, so any thread may read it.
struct Run {
    /// Counts from 1, in the order of starting.
    int number = 0;
    Conditions conditions;
    /// 0 if the scenario never started.
    int processId = 0;
    Outcome outcome;
    double seconds = 0;
    std::string standardOutput;
    std::string standardError;
    /// In the order of capturing. Add with `add`.
    std::vector<Capture> captures;
    std::vector<Omission> omissions;
    std::vector<OperatorCall> operators;
    /// Python's warnings. They are kept out of the text: NumPy warns about garbage that reaches no result.
    std::vector<std::string> warnings;
    /// What a built-in scenario has to say about this machine.
    std::vector<std::string> notes;
    std::vector<std::string> writtenFiles;
    /// Library name to version, for the tensor libraries that the run loaded.
    std::map<std::string, std::string> libraries;
    /// For each allocator that was tried, whether a fresh block from it showed the fill.
    std::map<std::string, bool> canaries;
    bool readStandardInput = false;
    /// Blocks too large to be filled whole.
    std::uint64_t partlyFilledBlocks = 0;

    void add(Capture capture);
    [[nodiscard]] const Capture* find(const std::string& name) const;

private:
    std::unordered_map<std::string, std::size_t> indexByName_;
};

using RunPtr = std::shared_ptr<const Run>;

} // namespace sleuth

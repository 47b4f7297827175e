#pragma once

#include "core/model/compile_report.h"
#include "core/model/conditions.h"
#include "core/model/message.h"
#include "core/model/origin.h"
#include "core/tensor/tensor_value.h"
#include "core/tensor/tolerance.h"

#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace sleuth {

/// How a value came to be captured. All but leftovers are the scenario's results.
enum class Role { Printed, Saved, Probed, ModuleState, Leftover };

/// The right answer, as the user gave it.
struct Expectation {
    TensorValue value;
    /// Without one, the default for the dtype.
    std::optional<Tolerance> tolerance;
};

/// What pandas calls the elements of one column.
struct Labels {
    /// Empty for an index, and for a series without a name.
    std::string column;
    /// One for each element. Left out where there are very many, and they are no numbers.
    std::optional<DenseArray> rows;
};

struct Capture {
    std::string name;
    Role role = Role::Leftover;
    SourceLine at;
    TensorValue value;
    /// The same object was captured earlier in this run, and has not been written since.
    bool repeatsEarlier = false;
    std::string device = "cpu";
    /// The address of its storage, and the key of that block if the run's selection has it.
    std::uint64_t storage = 0;
    std::uint64_t block = 0;
    std::optional<Expectation> expected;
    /// For people, as in "loss, 3rd time, rank 1". Empty where the name is all that is known.
    std::string title;
    /// 0 for the script's own process. The others that capture anything count from 1, in the order of starting.
    int worker = 0;
    /// Of its process in a distributed job.
    std::optional<int> rank;
    /// A Python number, or a list of them, and no array.
    bool isNumber = false;
    std::optional<Labels> labels;

    /// Taken when the script had ended, so it depends on where that was.
    [[nodiscard]] bool takenAtEnd() const { return role == Role::ModuleState || role == Role::Leftover; }
};

/// "loss" for "loss#3".
[[nodiscard]] std::string_view nameWithoutTurn(std::string_view name);
/// Its name, or its title where that is plainer.
[[nodiscard]] const std::string& plainNameOf(const Capture& capture);
/// "rank 1" or "worker 2". Empty for the script's own process, unless it has a rank.
[[nodiscard]] std::string processOf(const Capture& capture);
/// "[1, 2]", or "row 'Oslo', column 'rain'".
[[nodiscard]] std::string elementText(const Capture& capture, std::uint64_t index);
/// Nothing if the rows have no labels.
[[nodiscard]] std::optional<std::string> rowLabelOf(const Capture& capture, std::uint64_t index);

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
    /// Messages are left out: they are compared as text, where addresses and times can be masked. So is the place of
    /// a crash, which a damaged heap moves about.
    [[nodiscard]] bool sameAs(const Outcome& other) const {
        return kind == other.kind && what == other.what && (at == other.at || kind == Kind::Crashed);
    }
};

/// A phrase that follows "the run", such as "raised KeyError at repro.py:4: 'x'".
[[nodiscard]] std::string describe(const Outcome& outcome);

/// "repro.py:4", without the folder.
[[nodiscard]] std::string describe(const SourceLine& at);

/// What the agent says of a site where a factor reached the script.
struct UseReport {
    /// Such as "NumPy's global generator".
    std::string what;
    Stack pythonStack;
};

/// An operator's output that differed from its reference, though their inputs were equal.
struct Deviation {
    std::string op;
    SourceLine at;
    bool backward = false;
    DType dtype;
    /// The largest between paired elements. Infinite if they cannot be paired, or are no finite floats.
    double distance = 0;
    /// The reference's largest magnitude, and the largest that the operator gives for its inputs' magnitudes.
    double largest = 0;
    double scale = 0;
    /// It also differed from a second call under the same conditions.
    bool unrepeatable = false;
    std::string device = "cpu";
};

/// How much of the memory of one of torch's devices gets the fills, as a canary there showed.
enum class Reach {
    Unshown,
    EmptyTensors, ///< What `empty`, its kin and `resize_` hand out.
    Everything,   ///< Every block, what lies around it, and what was freed.
};

/// A call that was handed the selected block as `out=`.
struct OutputCall {
    std::string name;
    SourceLine at;
    /// With `where=`, which skips elements on purpose.
    bool masked = false;
    bool contiguous = true;
};

/// The stacks at one moment in a block's life. Native frames have no symbols yet.
struct RawStacks {
    std::vector<heap::NativeFrame> native;
    /// As Python's faulthandler writes it.
    std::string python;
};

/// What the allocator saw.
struct HeapReport {
    /// Blocks too large to be filled whole.
    std::uint64_t partlyFilledBlocks = 0;
    std::vector<heap::StrayWrite> strayWrites;
    /// Of selected blocks only. A write is listed here too.
    std::vector<heap::FarAccess> farAccesses;
    heap::MoatLimits moatLimits;
    /// The rest is kept under a selection only. Sorted.
    std::vector<std::uint64_t> sites;
    /// The first ones, if there are many.
    std::vector<heap::SeenBlock> selectedBlocks;
    std::map<heap::Moment, RawStacks> stacks;
    int crashedProcess = 0;
    /// A Python site is one of these numbers, shifted left by 32 bits, and a line.
    std::map<std::uint64_t, std::string> sourceFiles;
    /// These two are kept under an output watch.
    std::vector<OutputCall> outputCalls;
    std::vector<BlockCall> blockCalls;
    /// What the payloads of `Fill::Tagged` stand for.
    std::map<std::uint32_t, std::uint64_t> siteByTag;
    /// Those payloads that came out of an operator, in order.
    std::vector<std::uint32_t> tagsSeen;
    /// Under `Conditions::reusesBlocks`, in order.
    std::vector<heap::BlockUse> blockUses;
};

/// How a script used the clock. A case file does not keep it.
struct ClockReport {
    /// The date at which the pinned clock started, in seconds.
    std::int64_t start = 0;
    /// By a hash of the line: how often it read the clock, and a digest of the seeds that it gave to generators.
    std::map<std::size_t, std::uint64_t> readings;
    std::map<std::size_t, std::uint64_t> seeds;
};

/// How one test of a suite ended.
struct TestResult {
    /// "passed", "failed", "error" or "skipped".
    std::string outcome;
    std::string message;
    SourceLine at;
    /// It took its process down with it. A case file does not keep this.
    bool endedTheRun = false;
};

/// One execution. Immutable once it has ended, so any thread may read it.
struct Run {
    /// Counts from 1, in the order of asking.
    int number = 0;
    /// In the order of starting, and how often it was started. A case file does not keep these.
    int placeInTime = 0;
    int attempts = 1;
    Conditions conditions;
    /// Set if the run was not made here, and its captures were read from this file or folder.
    std::string savedAs;
    /// 0 if the scenario never started.
    int processId = 0;
    /// That one, and those of the workers and programs that its Pythons started. A case file does not keep these.
    std::set<int> processIds;
    Outcome outcome;
    double seconds = 0;
    std::string standardOutput;
    std::string standardError;
    /// In the order of capturing, and a worker's after those of the processes before it. Add with `add`.
    std::vector<Capture> captures;
    std::vector<Omission> omissions;
    StepLog log;
    /// Python's warnings. They are kept out of the text: NumPy warns about garbage that reaches no result.
    std::vector<std::string> warnings;
    /// What a built-in scenario has to say about this machine.
    std::vector<Message> notes;
    std::vector<std::string> writtenFiles;
    /// Those files as lines that can be compared like printed text: see core/launch/written_files.h.
    std::string writtenText;
    /// Library name to version, for the tensor libraries that the run loaded.
    std::map<std::string, std::string> libraries;
    /// What else identifies them, such as "torch build".
    std::map<std::string, std::string> facts;
    /// Whether torch kept to the instruction set that it was held to. Unknown if it was not held, or not loaded.
    std::optional<bool> obeysCpuLevel;
    /// The libraries whose own threads the run used, and whose number we cannot set, such as "XLA".
    std::set<std::string> unvariedPools;
    /// For each allocator that was tried, whether a fresh block from it showed the fill.
    std::map<std::string, bool> canaries;
    /// The libraries in use that keep memory where no fill reaches it, such as "JAX".
    std::set<std::string> unpoisonedPools;
    /// Those that torch allocated on, and the CPU only where its tensors are not our allocator's. The least reach of
    /// any process. A case file does not keep these.
    std::map<std::string, Reach> devices;
    bool readStandardInput = false;
    /// How our own machinery may have made it fail. A case file does not keep this.
    Message hindrance;
    /// It compiled or downloaded something that later runs will find. A case file does not keep this.
    bool filledCache = false;
    HeapReport heap;
    ClockReport clock;
    /// The factors other than memory that reached the script, each with the sites where it did, sorted. Unless sites
    /// were followed, the only site is 0.
    std::map<Cause, std::vector<std::uint64_t>> uses;
    /// By site, for the factor that `Instruments::variedUses` names.
    std::map<std::uint64_t, UseReport> useReports;
    /// By the name that pytest gives each.
    std::map<std::string, TestResult> tests;
    /// What an audit found, in order.
    std::vector<Deviation> deviations;
    CompileReport compiled;

    void add(Capture capture);
    [[nodiscard]] const Capture* find(const std::string& name) const;

private:
    std::unordered_map<std::string, std::size_t> indexByName_;
};

/// The same write as another run saw it, or null. Keys and offsets may differ.
[[nodiscard]] const heap::StrayWrite* findLike(const heap::StrayWrite& write, const Run& run);

using RunPtr = std::shared_ptr<const Run>;

/// What sets its conditions apart, or the file that it was read from.
[[nodiscard]] inline std::string labelOf(const Run& run) {
    return run.savedAs.empty() ? describe(run.conditions) : run.savedAs;
}

} // namespace sleuth

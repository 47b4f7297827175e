#pragma once

// What memcheck adds to a case. core/engine/memcheck fills it.

#include "core/model/message.h"
#include "core/model/stack.h"
#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"

#include <map>
#include <string>
#include <vector>

namespace sleuth {

/// The memory from which garbage came, or which an invalid access touched.
struct GarbageSource {
    enum class Kind {
        Unknown,
        Heap,        ///< A block that was never written.
        Stack,       ///< A local variable that was never written.
        BesideBlock, ///< Just before or after a block.
        FreedBlock,
        Elsewhere, ///< An invalid address that is near no block.
    };

    Kind kind = Kind::Unknown;
    /// In Valgrind's words: "Address 0x4a8b068 is 0 bytes after a block of size 40 alloc'd".
    std::string text;
    /// For a local variable, one frame: the start of its function. Empty where memcheck lost track of it.
    Stack allocatedAt;
    Stack freedAt;

    /// Leaves out the text, which holds an address.
    [[nodiscard]] bool sameAs(const GarbageSource& other) const {
        return kind == other.kind && allocatedAt == other.allocatedAt && freedAt == other.freedAt;
    }
};

/// The elements of one capture that got their garbage from one source.
struct TracedElements {
    GarbageSource source;
    ElementSet elements;
};

/// Memcheck's view of one capture.
struct Definedness {
    /// The elements with an undefined bit, and those that lie in memory which the program may not touch.
    ElementSet undefined;
    /// Those of them whose garbage came from heap memory that the fills reach.
    ElementSet withinFills;
    /// The capture with its definedness in place of its values: `ElementReader(bits).bytesAt(index)` gives an
    /// element's bytes, in which a set bit is undefined.
    TensorValue bits;
    /// They do not overlap. Where a sample was traced, an element between two of one source counts with them,
    /// and one between two of different sources is in none.
    std::vector<TracedElements> sources;
    /// Whether only a sample of the undefined elements was traced.
    bool sampled = false;
};

struct MemcheckError {
    /// Valgrind's name for it, known to us or not: "InvalidRead", "UninitCondition".
    std::string kind;
    /// "Invalid read of size 4".
    std::string text;
    Stack stack;
    GarbageSource source;
    /// The captures whose undefined elements have a source with the same stacks.
    std::vector<std::string> captures;
};

struct MemcheckEvidence {
    enum class State {
        NotRun,
        Partial, ///< What is here holds, but silence proves nothing.
        Complete,
    };

    State state = State::NotRun;
    /// Why it is not complete, as a clause.
    Message obstacle;
    std::string valgrindVersion;
    /// What the native runs' CPU had and Valgrind's lacked, so that libraries may have chosen other kernels.
    std::vector<std::string> hiddenCpuFeatures;
    /// By name. A capture that is not here was not checked.
    std::map<std::string, Definedness> captures;
    /// Those that reach a capture first, then invalid accesses, then the rest.
    std::vector<MemcheckError> errors;
    /// How many were the interpreter's, the dynamic loader's or our own, and are not listed.
    std::size_t filteredErrors = 0;
    /// How many processes the scenario started. What they hand back counts as defined, whatever it holds.
    std::size_t otherProcesses = 0;
    /// With the import, if this case had to wait for it.
    double seconds = 0;

    [[nodiscard]] const Definedness* find(const std::string& name) const {
        const auto found = captures.find(name);
        return found == captures.end() ? nullptr : &found->second;
    }
};

namespace memcheck {

/// "6 of 30 elements (the last column)".
[[nodiscard]] std::string describe(const ElementSet& elements, const Shape& shape);

/// "a local variable of `fill` (repro.cpp:4)".
[[nodiscard]] std::string describe(const GarbageSource& source);

/// "libdnnl.so.2 under `gemm` (repro.cpp:4)": the first frame past the allocators, then the user's. May be empty.
[[nodiscard]] std::string describe(const Stack& stack);

/// That memcheck did not run or is incomplete, and why; or nothing.
[[nodiscard]] Message shortfallOf(const MemcheckEvidence& evidence);

} // namespace memcheck
} // namespace sleuth

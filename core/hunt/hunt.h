#pragma once

// What a hunt was asked to do, and what it has found so far.

#include "core/model/cause.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace sleuth {

/// Which of the chosen operators a hunt covers: they are dealt to `count` shards in turn.
struct Shards {
    /// From 1. A merged hunt has several.
    std::set<int> numbers{1};
    int count = 1;

    [[nodiscard]] bool areAll() const { return static_cast<int>(numbers.size()) == count; }
    bool operator==(const Shards&) const = default;
};

inline constexpr int mostShards = 10'000;

/// Reads "90", "90s", "20m" or "1.5h", as seconds. Throws std::invalid_argument.
[[nodiscard]] double parseDuration(const std::string& text);

/// Reads "2/8". Throws std::invalid_argument.
[[nodiscard]] Shards parseShard(const std::string& text);

/// Equal settings and an equal torch give equal calls.
struct HuntSettings {
    /// Patterns of operators' names, such as "linalg.*". None for all.
    std::vector<std::string> operators;
    /// Patterns of those to leave out.
    std::vector<std::string> skipped;
    /// Such as "float32". None for all that each operator supports.
    std::vector<std::string> dtypes;
    /// The user's own calls, in place of the samples that ship with torch.
    std::string callsFile;
    bool addsEdgeCases = true;
    std::uint32_t seed = 0;

    bool operator==(const HuntSettings&) const = default;
};

/// One call, in words.
struct CallName {
    std::string op;
    std::string dtype;
    /// "forward", "backward" or "out=".
    std::string mode;
    /// What was done to the sample, such as "a dimension of zero". Empty if nothing was.
    std::string edge;
    /// Its arguments in short, such as "(<3x4>, <4x0>, beta=0)".
    std::string arguments;

    bool operator==(const CallName&) const = default;
};

/// All confirmed calls of one origin, with the script of one of them.
struct Hit {
    enum class Kind { Memory, Crash, Hang };

    /// What its calls share, in words, such as "a block that aten::linalg_lstsq allocates".
    std::string origin;
    Kind kind = Kind::Memory;
    /// Of a memory hit.
    Cause cause = Cause::Uninitialized;
    /// Unique in its hunt, and fit for a file: the script is NAME.py.
    std::string name;
    /// The call in the script, after shrinking.
    CallName call;
    /// What running the script showed, as a sentence. Names stand in `backquotes`.
    std::string effect;
    std::string script;

    /// "uninitialized", "out-of-bounds", "use-after-free", "crash" or "hang".
    [[nodiscard]] std::string_view label() const;
    /// Sets the kind and the cause. False if it is none of those words.
    [[nodiscard]] bool setLabel(std::string_view word);
    bool operator==(const Hit&) const = default;
};

/// A call that looked wrong in the sweep, and could not be made into a hit.
struct DoubtedCall {
    CallName call;
    std::string reason;

    bool operator==(const DoubtedCall&) const = default;
};

/// One operator in one dtype.
struct Cell {
    enum class State {
        Pending,
        Quiet,     ///< Calls were tested, and no fill changed any.
        Hit,       ///< See `hits`.
        Doubtful,  ///< No hits, but doubts.
        Untested,  ///< It has samples, or should have, and none could be tested. See `problem`.
        NoSamples, ///< There is nothing to call.
    };

    std::string op;
    std::string dtype;
    bool done = false;
    /// Calls that ran under every fill, or that crashed or hung.
    std::uint64_t tested = 0;
    /// Calls that raised an error under every fill, as many edge cases do. They were not tested.
    std::uint64_t refused = 0;
    /// Tested calls that a fill changed, or that crashed or hung.
    std::uint64_t suspects = 0;
    /// Suspects that came after too many of their kind.
    std::uint64_t unexamined = 0;
    double seconds = 0;
    /// The names of the hits that its confirmed calls belong to.
    std::set<std::string> hits;
    std::vector<DoubtedCall> doubts;
    /// What kept its samples from being tested, as a phrase.
    std::string problem;

    [[nodiscard]] State state() const;
    bool operator==(const Cell&) const = default;
};

/// "pending", "quiet", "hit", "doubtful", "untested" or "no-samples".
[[nodiscard]] std::string_view nameOf(Cell::State state);

struct LeftOut {
    std::string op;
    std::string reason;

    bool operator==(const LeftOut&) const = default;
};

struct Hunt {
    HuntSettings settings;
    Shards shards;
    /// The interpreter's path.
    std::string python;
    std::string torchVersion;
    /// A digest of the operators and dtypes of all shards, and of the user's Python code: what tells one hunt from
    /// another.
    std::string catalog;
    /// One for each dtype that an operator supports, in the order in which they are hunted: dtype by dtype.
    std::vector<Cell> cells;
    /// Memory hits first, then by name.
    std::vector<Hit> hits;
    std::vector<LeftOut> leftOut;

    bool operator==(const Hunt&) const = default;
};

/// Adds a hit under a name that is still free, unless one of its origin is there. Returns the name that it has there.
std::string addHit(Hunt& hunt, Hit hit);

/// The hit with this one's label and origin, or null.
[[nodiscard]] const Hit* findHitLike(const Hunt& hunt, const Hit& hit);

/// The cells whose calls belong to a hit.
[[nodiscard]] std::vector<const Cell*> cellsOf(const Hunt& hunt, const Hit& hit);

} // namespace sleuth

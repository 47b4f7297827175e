#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace sleuth {

/// Ordered by severity, the worst first. Each has a row in cause.cpp.
enum class Cause {
    Uninitialized,
    OutOfBounds,
    UseAfterFree,
    NonFinite, ///< NaN or inf under some seeds or, as a note, in the baseline.
    Wrong,     ///< The same in every run, and not the expected answer.
    Compiled,  ///< Between compiled code and its eager original.
    Unexplained,
    Threads,
    Scheduling,
    CpuFeatures,
    HashSeed,
    ListingOrder,
    Addresses,
    Clock,
    Differs, ///< Between tensors that were saved elsewhere, for a reason that we cannot know.
    Rng,
};

inline constexpr auto allCauses = [] {
    std::array<Cause, static_cast<std::size_t>(Cause::Rng) + 1> causes{};
    for (std::size_t index = 0; index < causes.size(); ++index)
        causes[index] = static_cast<Cause>(index);
    return causes;
}();

/// A case passes only if it has tested these. Other factors may not apply to a script, or are newer than a saved case.
inline constexpr std::array standardFactors{Cause::Uninitialized, Cause::OutOfBounds, Cause::UseAfterFree,
                                            Cause::Threads,       Cause::HashSeed,    Cause::Rng};

inline constexpr std::array memoryCauses{Cause::Uninitialized, Cause::OutOfBounds, Cause::UseAfterFree};

/// One setting of a factor: a fill, a seed, a number of threads.
using Level = std::uint32_t;

struct CauseWords {
    Cause cause;
    /// As in JSON and --fail-on.
    std::string_view name;
    /// Marks an element on a map, so that colour is never the only sign.
    char glyph;
    /// As 0xRRGGBB.
    std::uint32_t colour;
    /// Follows "depends on". Empty for a cause that is no factor.
    std::string_view dependsOn;
    /// What to do about it, as a sentence.
    std::string_view advice;
    /// For a bug report: what should have happened, and why rounding does not explain it.
    std::string_view expectation = "The same result each time.";
    std::string_view whyNotRounding = "That is not ruled out, since the cause is not known.";

    /// For a factor: what a run's label says of a level, with `{}` for the level's name.
    std::string_view levelLabel;
    /// Null where the level's number says it.
    std::string (*levelName)(Level) = nullptr;
    /// The baseline's level.
    Level pinned = 0;
    /// Healthy scripts print the same lines in another order under it, so that alone is no effect.
    bool reordersLines = false;
    /// What the ledger calls it where it reached the script. Empty for those that the ledger has rules of its own for.
    std::string_view ledgerName;

    [[nodiscard]] bool isFactor() const { return !levelLabel.empty(); }
};

[[nodiscard]] const CauseWords& wordsFor(Cause cause);

[[nodiscard]] constexpr bool isMemoryCause(Cause cause) {
    return cause <= Cause::UseAfterFree;
}

} // namespace sleuth

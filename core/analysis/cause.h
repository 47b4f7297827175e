#pragma once

#include <array>
#include <string_view>

namespace sleuth {

/// Ordered by severity, the worst first.
enum class Cause {
    Uninitialized,
    OutOfBounds,
    UseAfterFree,
    NonFinite, ///< NaN or inf under some seeds.
    Wrong,     ///< The same in every run, and not the expected answer.
    Unexplained,
    Threads,
    CpuFeatures,
    HashSeed,
    Differs, ///< Between tensors that were saved elsewhere, for a reason that we cannot know.
    Rng,
};

inline constexpr std::array allCauses{Cause::Uninitialized, Cause::OutOfBounds, Cause::UseAfterFree, Cause::NonFinite,
                                      Cause::Wrong,         Cause::Unexplained, Cause::Threads,      Cause::CpuFeatures,
                                      Cause::HashSeed,      Cause::Differs,     Cause::Rng};
/// The factors that every investigation varies. The other causes are looked for on request, or need no experiment.
inline constexpr std::array standardFactors{Cause::Uninitialized, Cause::OutOfBounds, Cause::UseAfterFree,
                                            Cause::Threads,       Cause::HashSeed,    Cause::Rng};
inline constexpr std::array memoryCauses{Cause::Uninitialized, Cause::OutOfBounds, Cause::UseAfterFree};

struct CauseWords {
    /// As in JSON and --fail-on.
    std::string_view name;
    /// Marks an element on a map, so that colour is never the only sign.
    char glyph;
    /// Follows "depends on". Empty for a cause that is no factor.
    std::string_view dependsOn;
    /// What to do about it, as a sentence.
    std::string_view advice;
};

[[nodiscard]] const CauseWords& wordsFor(Cause cause);

[[nodiscard]] constexpr bool isMemoryCause(Cause cause) {
    return cause <= Cause::UseAfterFree;
}

} // namespace sleuth

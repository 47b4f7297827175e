#pragma once

#include <array>
#include <string_view>

namespace sleuth {

/// Ordered by severity, the worst first.
enum class Cause { Uninitialized, OutOfBounds, UseAfterFree, Unexplained, Threads, HashSeed, Rng };

inline constexpr std::array allCauses{Cause::Uninitialized, Cause::OutOfBounds, Cause::UseAfterFree, Cause::Unexplained,
                                      Cause::Threads,       Cause::HashSeed,    Cause::Rng};
inline constexpr std::array memoryCauses{Cause::Uninitialized, Cause::OutOfBounds, Cause::UseAfterFree};

struct CauseWords {
    /// As in JSON and --fail-on.
    std::string_view name;
    /// Marks an element on a map, so that colour is never the only sign.
    char glyph;
    /// Follows "depends on".
    std::string_view dependsOn;
    /// What to do about it, as a sentence.
    std::string_view advice;
};

[[nodiscard]] const CauseWords& wordsFor(Cause cause);

[[nodiscard]] constexpr bool isMemoryCause(Cause cause) {
    return cause <= Cause::UseAfterFree;
}

} // namespace sleuth

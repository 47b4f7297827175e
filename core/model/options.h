#pragma once

// The options of `tensorsleuth run` that set a field of the request. One table gives the flags, the words that a case
// keeps, and the way back from those.

#include "core/model/case.h"
#include "core/model/request.h"

#include <span>
#include <variant>

namespace sleuth {

struct RunOption {
    const char* flag;
    /// A bool makes it a switch, which turns the default round.
    std::variant<bool Request::*, int Request::*, std::uint32_t Request::*, double Request::*> field;
    const char* help;
    const char* placeholder = "";
    double least = 0;
    double most = 0;
    /// Only then does a case keep it.
    bool bearsOnVerdict = true;
};

inline constexpr int mostSeeds = 10'000;

[[nodiscard]] std::span<const RunOption> runOptions();

/// By flag. One that was not given is absent, and a switch's value means nothing.
using GivenOptions = std::map<std::string, double>;

/// Leaves the other fields as they are.
void applyOptions(const GivenOptions& given, Request& request);

/// The words for `Case::options`.
[[nodiscard]] std::vector<std::string> optionsOf(const Request& request);

struct SavedOptions {
    GivenOptions given;
    /// The words of --expected, --rtol and --atol. The answers themselves are in the case.
    std::vector<std::string> ofAnswers;
};

/// Throws CannotRun for an option that it does not know, or a value past the flag's limit.
[[nodiscard]] SavedOptions readOptions(const std::vector<std::string>& words);

/// The words after `tensorsleuth` that made the case.
[[nodiscard]] std::vector<std::string> commandOf(const Case& found);

} // namespace sleuth

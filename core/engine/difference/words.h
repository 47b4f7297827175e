#pragma once

// Printed text, taken apart into lines and words.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sleuth {

using Words = std::vector<std::string_view>;

/// As a terminal would leave them: a carriage return starts its line anew.
[[nodiscard]] std::vector<std::string_view> linesOf(std::string_view text);
/// What those carriage returns drew over.
[[nodiscard]] std::vector<std::string_view> overwrittenIn(std::string_view text);

/// Numbers, names and single marks of punctuation, without the spaces between them.
[[nodiscard]] Words wordsOf(std::string_view line);

/// What lines from one `print` have in common: their words, with `#` for each number, date and unit of time.
[[nodiscard]] std::string kindOf(const Words& words);

/// Nothing unless the whole word is one.
[[nodiscard]] std::optional<double> numberIn(std::string_view word);

/// As in "12:04" or "2026-12-29T12:04:05,123".
[[nodiscard]] bool hasTimeOfDay(std::string_view word);

/// The seconds that the word stands for, if a unit of time is part of it or follows it.
[[nodiscard]] std::optional<double> durationAt(const Words& words, std::size_t index);

/// The name of a month, a weekday or a unit of time.
[[nodiscard]] bool isWordOfTime(std::string_view word);

} // namespace sleuth

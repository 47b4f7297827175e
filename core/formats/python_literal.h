#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace sleuth {

/// As much of Python's syntax as a .npy header has. It points into the text that it was parsed from.
struct PythonLiteral {
    enum class Kind { Text, Count, Word, Sequence, Dictionary };

    Kind kind = Kind::Word;
    /// A string's contents with its escapes as they were, or a word such as "True".
    std::string_view text;
    std::uint64_t count = 0;
    /// In a dictionary, keys and values take turns.
    std::vector<PythonLiteral> items;

    /// Throws BadFile unless this is a dictionary with that key.
    [[nodiscard]] const PythonLiteral& at(std::string_view key) const;
};

/// Throws BadFile.
[[nodiscard]] PythonLiteral parsePythonLiteral(std::string_view text);

} // namespace sleuth

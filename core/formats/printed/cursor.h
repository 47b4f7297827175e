#pragma once

#include "core/formats/printed/read.h"

namespace sleuth::printed {

[[nodiscard]] inline bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

[[nodiscard]] inline bool isLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

[[nodiscard]] inline bool isBlank(char letter) {
    return letter == ' ' || letter == '\t';
}

[[nodiscard]] std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\n");

/// Whether the margin is the first word of `line`. Digits may differ, since it can be a time.
[[nodiscard]] bool beginsWithMargin(std::string_view line, std::string_view margin);

/// A place in cleaned text. Copy it to look ahead.
struct Cursor {
    std::string_view text;
    std::size_t at = 0;
    /// What may open each line of the print, such as the `#` of a comment, the `E` of pytest, or a time.
    std::string_view margin;
    /// Shared by all cursors on a text.
    std::size_t* numbersRead = nullptr;

    /// 0 at the end.
    [[nodiscard]] char peek(std::size_t ahead = 0) const { return at + ahead < text.size() ? text[at + ahead] : '\0'; }
    [[nodiscard]] bool atEnd() const { return at >= text.size(); }
    [[nodiscard]] bool sees(std::string_view expected) const { return text.substr(at).starts_with(expected); }
    [[nodiscard]] bool atEndOfLine() const;

    bool take(std::string_view expected);
    /// Letters, digits and underscores; may be empty.
    std::string_view takeWord();
    std::optional<std::uint64_t> takeCount();
    /// Counts with a separator between them, and perhaps after the last.
    Shape takeShape(std::string_view separator);
    void skipBlanks();
    /// Also line ends and margins.
    void skipSpace();

    /// These three throw UnreadablePrint.
    void countNumber() const;
    [[noreturn]] void fail(const std::string& cause) const;
    [[noreturn]] void failExpecting(std::string_view expected) const;
};

} // namespace sleuth::printed

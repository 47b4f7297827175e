#pragma once

// Names, source and output are a stranger's. These keep them text, in each language that we write.

#include <string>
#include <string_view>
#include <vector>

namespace sleuth {

/// Valid UTF-8 in which other bytes, and control characters but for tab and newline, are spelled as "\x1b".
[[nodiscard]] std::string readableText(std::string_view text);

/// At most `longest` bytes and an ellipsis, never cut inside a character.
[[nodiscard]] std::string cutText(std::string_view text, std::size_t longest);

/// For HTML and XML, in content or in a quoted attribute.
[[nodiscard]] std::string escapeMarkup(std::string_view text);

/// As `escapeMarkup`, with what stands in `backquotes` as code. For content only.
[[nodiscard]] std::string htmlSentence(std::string_view sentence);

/// One line of Markdown, with what stands in `backquotes` as code. Not for a table's cell.
[[nodiscard]] std::string markdownSentence(std::string_view sentence);

/// A fenced block that its contents cannot close, with the blank line after it.
[[nodiscard]] std::string markdownBlock(std::string_view text, std::string_view language = "");

/// Quoted, and with an apostrophe in front of what a spreadsheet would take for a formula.
[[nodiscard]] std::string csvText(std::string_view text);

/// For a POSIX shell, each word quoted if it needs to be.
[[nodiscard]] std::string shellCommand(const std::vector<std::string>& words);

} // namespace sleuth

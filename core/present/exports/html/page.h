#pragma once

#include <string>
#include <string_view>

namespace sleuth {

/// A whole page, with the style that the report's parts need. It loads nothing and runs no script, and tells the
/// browser to refuse both. `title` is plain text and `body` is HTML.
[[nodiscard]] std::string htmlPage(std::string_view title, std::string_view body);

/// Plain text in a fixed-width block. Past `longest` bytes, the middle is left out and the block says so.
[[nodiscard]] std::string htmlBlock(std::string_view text, std::size_t longest = 8000);

} // namespace sleuth

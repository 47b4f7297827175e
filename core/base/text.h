#pragma once

// All text in the inspector is UTF-8, or bytes from outside that ought to be.

#include <string>
#include <string_view>

namespace sleuth {

[[nodiscard]] bool isUtf8(std::string_view text);

/// A file's bytes as UTF-8: without a byte order mark, and converted if the mark says that they are UTF-16, as
/// PowerShell writes. Bytes that belie such a mark are returned as they are.
[[nodiscard]] std::string decodeText(std::string_view bytes);

/// Replaces each byte that is not part of a character that `keeps`. `replacement` is given the text from that byte on.
[[nodiscard]] std::string keepCharacters(std::string_view text, bool (*keeps)(char32_t),
                                         std::string (*replacement)(std::string_view rest));

/// Where the character begins that has the byte `at`, so that the text can be cut there.
[[nodiscard]] std::size_t characterStart(std::string_view text, std::size_t at);

} // namespace sleuth

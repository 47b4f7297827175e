#include "core/formats/printed/read.h"

#include <array>

namespace sleuth {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 11> replacements{{
    {"\r\r\n", "\n"}, // CRLF that was converted twice
    {"\r\n", "\n"},
    {"\r", "\n"},
    {"\u00A0", " "},
    {"\u2007", " "},
    {"\u2009", " "},
    {"\u202F", " "},
    {"\u200B", ""},
    {"\uFEFF", ""},
    {"\u2212", "-"},
    {"\u2026", "..."},
}};

/// Surrogates, which only labels can hold, become question marks.
std::string fromUtf16(std::string_view bytes, bool littleEndian) {
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        const unsigned unit = static_cast<unsigned char>(bytes[at + (littleEndian ? 1 : 0)]) * 256U +
                              static_cast<unsigned char>(bytes[at + (littleEndian ? 0 : 1)]);
        const auto continuation = [&](int shift) { return static_cast<char>(0x80 | (unit >> shift & 0x3F)); };
        if (unit < 0x80)
            text += static_cast<char>(unit);
        else if (unit < 0x800)
            text += {static_cast<char>(0xC0 | unit >> 6), continuation(0)};
        else if (unit >= 0xD800 && unit < 0xE000)
            text += '?';
        else
            text += {static_cast<char>(0xE0 | unit >> 12), continuation(6), continuation(0)};
    }
    return text;
}

/// 0 unless `text` begins with a terminal's code for a colour or for erasing a line.
std::size_t colourCodeLength(std::string_view text) {
    if (!text.starts_with("\x1B["))
        return 0;
    const std::size_t end = text.substr(0, 40).find_first_not_of("0123456789;", 2);
    return end != std::string_view::npos && (text[end] == 'm' || text[end] == 'K') ? end + 1 : 0;
}

} // namespace

std::string cleanPastedText(std::string_view pasted) {
    std::string decoded;
    if (pasted.starts_with("\xFF\xFE") || pasted.starts_with("\xFE\xFF"))
        pasted = decoded = fromUtf16(pasted, pasted[0] == '\xFF');

    std::string text;
    text.reserve(pasted.size());
    while (!pasted.empty()) {
        std::size_t taken = 0;
        if (const auto first = static_cast<unsigned char>(pasted[0]); first < ' ' || first >= 0xC2) {
            taken = colourCodeLength(pasted);
            for (const auto& [written, meant] : replacements)
                if (taken == 0 && pasted.starts_with(written)) {
                    taken = written.size();
                    text += meant;
                }
        }
        if (taken == 0)
            text += pasted[taken++];
        pasted.remove_prefix(taken);
    }
    return text;
}

} // namespace sleuth

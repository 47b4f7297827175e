#include "core/base/text.h"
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

/// 0 unless `text` begins with a terminal's code for a colour or for erasing a line.
std::size_t colourCodeLength(std::string_view text) {
    if (!text.starts_with("\x1B["))
        return 0;
    const std::size_t end = text.substr(0, 40).find_first_not_of("0123456789;", 2);
    return end != std::string_view::npos && (text[end] == 'm' || text[end] == 'K') ? end + 1 : 0;
}

} // namespace

std::string cleanPastedText(std::string_view pasted) {
    const std::string decoded = decodeText(pasted);
    pasted = decoded;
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

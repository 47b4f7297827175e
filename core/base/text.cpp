#include "core/base/text.h"

#include <utf8.h>

namespace sleuth {

bool isUtf8(std::string_view text) {
    return utf8::is_valid(text.begin(), text.end());
}

std::string decodeText(std::string_view bytes) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
        return std::string(bytes.substr(utf8::starts_with_bom(bytes.begin(), bytes.end()) ? 3 : 0));
    const std::size_t high = bytes[0] == '\xFF' ? 1 : 0;
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
        units += static_cast<char16_t>((bytes[at + high] & 0xFF) << 8 | (bytes[at + 1 - high] & 0xFF));
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
        return std::string(bytes);
    }
}

std::string keepCharacters(std::string_view text, bool (*keeps)(char32_t),
                           std::string (*replacement)(std::string_view rest)) {
    std::string kept;
    kept.reserve(text.size());
    while (!text.empty()) {
        const std::string_view longestCharacter = text.substr(0, 4);
        auto end = longestCharacter.begin();
        if (utf8::find_invalid(end, longestCharacter.end()) != end && keeps(utf8::unchecked::next(end))) {
            kept.append(longestCharacter.begin(), end);
            text.remove_prefix(static_cast<std::size_t>(end - longestCharacter.begin()));
        } else {
            kept += replacement(text);
            text.remove_prefix(1);
        }
    }
    return kept;
}

std::size_t characterStart(std::string_view text, std::size_t at) {
    while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80)
        --at;
    return at;
}

} // namespace sleuth

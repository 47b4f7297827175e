#include "core/present/exports/escape.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace sleuth {
namespace {

bool isShowable(char32_t code) {
    const bool isControl = (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7F && code < 0xA0);
    const bool reordersText = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !isControl && !reordersText && code != 0xFFFE && code != 0xFFFF;
}

/// Joins what `prose` and `code` make of the pieces outside and inside pairs of backquotes.
template <typename Prose, typename Code>
std::string withCode(std::string_view sentence, const Prose& prose, const Code& code) {
    std::string text;
    for (;;) {
        const std::size_t open = sentence.find('`');
        const std::size_t close = open == std::string_view::npos ? open : sentence.find('`', open + 1);
        if (close == std::string_view::npos)
            return text + prose(sentence);
        text += prose(sentence.substr(0, open)) + code(sentence.substr(open + 1, close - open - 1));
        sentence.remove_prefix(close + 1);
    }
}

std::string markdownProse(std::string_view text) {
    std::string escaped;
    const auto isWordAt = [&](std::size_t at) {
        return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at]));
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        const bool isInsideName = letter == '_' && isWordAt(at - 1) && isWordAt(at + 1);
        if (!isInsideName && std::string_view("\\`*_[]<>&|~#$!").find(letter) != std::string_view::npos)
            escaped += '\\';
        escaped += letter;
        // A backslash does not keep GitHub from calling a user or linking an issue; a space of no width does.
        if (letter == '@' || letter == '#')
            escaped += "&#8203;";
    }
    return escaped;
}

} // namespace

std::string readableText(std::string_view text) {
    return keepCharacters(text, isShowable, [](std::string_view rest) {
        return rest.starts_with("\r\n") ? std::string() : fmt::format("\\x{:02x}", static_cast<unsigned char>(rest[0]));
    });
}

std::string cutText(std::string_view text, std::size_t longest) {
    if (text.size() <= longest)
        return std::string(text);
    return std::string(text.substr(0, characterStart(text, longest))) + "...";
}

std::string escapeMarkup(std::string_view text) {
    std::string escaped;
    for (const char letter : readableText(text)) {
        if (std::string_view("<>&\"'").find(letter) != std::string_view::npos)
            escaped += fmt::format("&#{};", static_cast<int>(letter));
        else
            escaped += letter;
    }
    return escaped;
}

std::string htmlSentence(std::string_view sentence) {
    return withCode(sentence, escapeMarkup,
                    [](std::string_view code) { return "<code>" + escapeMarkup(code) + "</code>"; });
}

std::string markdownSentence(std::string_view sentence) {
    std::string line = readableText(sentence);
    std::ranges::replace(line, '\n', ' ');
    // Two spans that touch would be read as one with a longer fence.
    for (std::size_t at = 0; (at = line.find("``", at)) != std::string::npos;)
        line.insert(++at, " ");
    return withCode(line, markdownProse, [](std::string_view code) { return fmt::format("`{}`", code); });
}

std::string markdownBlock(std::string_view text, std::string_view language) {
    const std::string shown = readableText(text);
    std::size_t longest = 2;
    std::size_t streak = 0;
    for (const char letter : shown)
        longest = std::max(longest, streak = letter == '`' ? streak + 1 : 0);
    const std::string fence(longest + 1, '`');
    return fmt::format("{0}{1}\n{2}{3}{0}\n\n", fence, language, shown, shown.ends_with('\n') ? "" : "\n");
}

std::string csvText(std::string_view text) {
    const std::string shown = readableText(text);
    const std::size_t first = shown.find_first_not_of(" \t\n");
    const bool isFormula = first != std::string::npos && std::string_view("=+-@").find(shown[first]) != shown.npos;
    std::string field = isFormula ? "\"'" : "\"";
    for (const char letter : shown)
        field.append(letter == '"' ? 2 : 1, letter);
    return field + "\"";
}

std::string shellCommand(const std::vector<std::string>& words) {
    constexpr const char* harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    std::string command;
    for (const std::string& word : words) {
        command += command.empty() ? "" : " ";
        if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) {
            command += word;
            continue;
        }
        command += '\'';
        for (const char letter : word)
            command += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
        command += '\'';
    }
    return command;
}

} // namespace sleuth

#include "core/formats/printed/label.h"

#include "core/formats/printed/cursor.h"

#include <algorithm>
#include <array>

namespace sleuth::printed {
namespace {

constexpr std::size_t longestLookBack = 300;
constexpr std::array<std::string_view, 7> logLevels{"DEBUG", "INFO", "WARN", "WARNING", "ERROR", "CRITICAL", "TRACE"};

bool belongsToName(std::string_view word) {
    if (word.empty() || std::ranges::count(logLevels, word) > 0 || word.starts_with("Out["))
        return false;
    return isLetter(word[0]) || static_cast<unsigned char>(word[0]) >= 0x80 || std::ranges::all_of(word, isDigit);
}

std::string_view nameIn(std::string_view line) {
    line = trimmed(line, " \t:=,({[");
    if (line.ends_with('\'') || line.ends_with('"')) { // A dictionary's key
        const std::string_view key = line.substr(0, line.size() - 1);
        return key.substr(key.rfind(line.back()) + 1);
    }
    std::size_t begin = line.size();
    for (std::string_view rest = line; !rest.empty();) {
        const std::size_t wordBegin = rest.find_last_of(" \t:") + 1;
        const std::string_view word = rest.substr(wordBegin);
        if (!belongsToName(word) || word.ends_with(',') || (word.ends_with(']') && begin != line.size()))
            break;
        // A number names nothing by itself, and may be part of a time.
        begin = isDigit(word[0]) ? begin : wordBegin;
        rest = rest.substr(0, rest.substr(0, wordBegin).find_last_not_of(" \t") + 1);
    }
    return line.substr(begin);
}

std::string_view lastLine(std::string_view text) {
    return text.substr(text.rfind('\n') + 1);
}

} // namespace

std::string labelAtEndOf(std::string_view before) {
    before.remove_prefix(before.size() - std::min(before.size(), longestLookBack));
    const std::string_view ownLine = trimmed(lastLine(before));
    if (!ownLine.empty())
        return ownLine == "E" ? "" : std::string(nameIn(ownLine));

    std::string_view heading = trimmed(lastLine(trimmed(before)));
    if (constexpr std::string_view parameter = "Parameter containing:"; heading.ends_with(parameter))
        return std::string(nameIn(heading.substr(0, heading.size() - parameter.size())));
    const bool isHeading = heading.ends_with(':') || heading.ends_with('=') || heading.starts_with("# ");
    return isHeading && !heading.ends_with("==") && !isTypedInput(heading) ? std::string(nameIn(heading)) : "";
}

bool isTypedInput(std::string_view line) {
    Cursor cursor{line};
    cursor.skipBlanks();
    if (cursor.take("In ["))
        return cursor.takeCount() && cursor.sees("]:");
    return cursor.sees(">>> ") || cursor.sees("... ") || cursor.sees("...: ") || cursor.sees("$ ");
}

std::string_view marginOf(std::string_view line) {
    line = trimmed(line.substr(0, longestLookBack));
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    const bool isRank = word.size() > 2 && word[0] == '[' && isLetter(word[1]) && word.ends_with("]:");
    const bool isTime =
        std::ranges::count(word, ':') >= 2 && word.find_first_not_of("0123456789:-+.,TZ[]") == std::string_view::npos;
    return isRank || isTime || word == "E" || word.find_first_not_of("#>|/") == std::string_view::npos ? word : "";
}

} // namespace sleuth::printed

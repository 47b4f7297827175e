#include "core/engine/difference/words.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace sleuth {
namespace {

constexpr auto secondsByUnit = std::to_array<std::pair<std::string_view, double>>({{"ns", 1e-9},
                                                                                   {"nsec", 1e-9},
                                                                                   {"us", 1e-6},
                                                                                   {"µs", 1e-6},
                                                                                   {"μs", 1e-6},
                                                                                   {"usec", 1e-6},
                                                                                   {"ms", 1e-3},
                                                                                   {"msec", 1e-3},
                                                                                   {"s", 1},
                                                                                   {"sec", 1},
                                                                                   {"secs", 1},
                                                                                   {"seconds", 1},
                                                                                   {"min", 60},
                                                                                   {"minutes", 60}});

constexpr auto calendarNames =
    std::to_array<std::string_view>({"January",   "February",  "March",   "April",    "May",      "June",   "July",
                                     "August",    "September", "October", "November", "December", "Monday", "Tuesday",
                                     "Wednesday", "Thursday",  "Friday",  "Saturday", "Sunday",   "AM",     "PM"});

bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

bool standsBetweenDigits(std::string_view text, std::size_t at) {
    return at > 0 && at + 1 < text.size() && isDigit(text[at - 1]) && isDigit(text[at + 1]);
}

bool continuesWord(std::string_view line, std::size_t at) {
    const auto character = static_cast<unsigned char>(line[at]);
    // A time of day is one word, with the milliseconds that Python's logging puts after a comma.
    if (character == ':' || (character == ',' && at >= 3 && line[at - 3] == ':'))
        return standsBetweenDigits(line, at);
    return character >= 0x80 || std::isalnum(character) != 0 ||
           std::string_view("._+-").find(line[at]) != std::string_view::npos;
}

std::optional<double> secondsIn(std::string_view unit) {
    if (unit.ends_with('.'))
        unit.remove_suffix(1);
    for (const auto& [name, seconds] : secondsByUnit)
        if (name == unit)
            return seconds;
    return std::nullopt;
}

} // namespace

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        line = line.substr(0, line.find_last_not_of('\r') + 1);
        lines.push_back(line.substr(line.find_last_of('\r') + 1));
    }
    return lines;
}

std::vector<std::string_view> overwrittenIn(std::string_view text) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; (end = text.find('\r', end)) != std::string_view::npos; ++end) {
        const std::size_t begin = end == 0 ? 0 : text.find_last_of("\r\n", end - 1) + 1;
        if (end > begin && end + 1 < text.size() && text[end + 1] != '\n')
            pieces.push_back(text.substr(begin, end - begin));
    }
    return pieces;
}

Words wordsOf(std::string_view line) {
    Words words;
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end) {
        end = begin + 1;
        while (continuesWord(line, begin) && end < line.size() && continuesWord(line, end))
            ++end;
        if (line[begin] != ' ' && line[begin] != '\t')
            words.push_back(line.substr(begin, end - begin));
    }
    return words;
}

std::string kindOf(const Words& words) {
    std::string kind;
    for (const std::string_view word : words)
        kind.append(std::ranges::any_of(word, isDigit) || isWordOfTime(word) ? "#" : word).append(" ");
    return kind;
}

std::optional<double> numberIn(std::string_view word) {
    if (word.ends_with('.'))
        word.remove_suffix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

bool hasTimeOfDay(std::string_view word) {
    const std::size_t colon = word.find(':');
    return colon != std::string_view::npos && standsBetweenDigits(word, colon) && colon + 2 < word.size() &&
           isDigit(word[colon + 2]);
}

std::optional<double> durationAt(const Words& words, std::size_t index) {
    const std::string_view word = words[index];
    double number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc())
        return std::nullopt;
    const bool unitFollows = end == word.end() && index + 1 < words.size();
    const std::optional<double> unit = secondsIn(unitFollows ? words[index + 1] : std::string_view(end, word.end()));
    return unit ? std::optional(number * *unit) : std::nullopt;
}

bool isWordOfTime(std::string_view word) {
    const auto isIt = [&](std::string_view name) { return name == word || name.substr(0, 3) == word; };
    // A progress bar turns "it/s" into "s/it".
    return word == "it" || secondsIn(word) || std::ranges::any_of(calendarNames, isIt);
}

} // namespace sleuth

#include "core/present/words/typed_text.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace sleuth {

std::optional<std::uint64_t> parseIndex(const Shape& shape, const std::string& text) {
    std::string numbers = text;
    std::ranges::replace_if(
        numbers, [](char mark) { return std::string_view("[](),").find(mark) != std::string_view::npos; }, ' ');
    std::istringstream stream(numbers);
    std::uint64_t index = 0;
    for (const std::uint64_t size : shape) {
        std::int64_t coordinate = 0;
        if (!(stream >> coordinate))
            return std::nullopt;
        const std::uint64_t position = static_cast<std::uint64_t>(coordinate) + (coordinate < 0 ? size : 0);
        if (position >= size)
            return std::nullopt;
        index = index * size + position;
    }
    std::string rest;
    return stream >> rest ? std::nullopt : std::optional(index);
}

std::string scriptFromSnippet(const std::string& snippet) {
    std::vector<std::string> lines;
    std::istringstream stream(snippet);
    bool fenced = false;
    for (std::string line; std::getline(stream, line);) {
        if (line.ends_with('\r'))
            line.pop_back();
        if (!line.starts_with("```"))
            lines.push_back(line);
        else if (std::exchange(fenced, true))
            break;
        else
            lines.clear();
    }
    // Only by its first line: a script may quote a transcript in a docstring.
    const auto first = std::ranges::find_if_not(lines, &std::string::empty);
    const bool transcript = first != lines.end() && first->starts_with(">>> ");
    std::string script;
    for (const std::string& line : lines)
        if (!transcript || line.starts_with(">>> ") || line.starts_with("... "))
            script += line.substr(transcript ? 4 : 0) + "\n";
    return script;
}

} // namespace sleuth

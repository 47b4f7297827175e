#include "core/present/words/indentation.h"

#include <algorithm>
#include <array>

namespace sleuth {
namespace {

std::string_view withoutComment(std::string_view line, bool isPython) {
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (quote != 0 && line[at] == '\\')
            ++at;
        else if (quote != 0)
            quote = line[at] == quote ? '\0' : quote;
        else if (line[at] == '\'' || line[at] == '"')
            quote = line[at];
        else if (line.substr(at).starts_with(isPython ? "#" : "//"))
            return line.substr(0, at);
    }
    return line;
}

} // namespace

std::string indentStepOf(std::string_view line) {
    return line.starts_with('\t') ? "\t" : "    ";
}

std::string indentAfter(std::string_view line, bool isPython) {
    std::string indent(line.substr(0, line.find_first_not_of(" \t")));
    const std::string step = indentStepOf(line);
    std::string_view code = withoutComment(line.substr(indent.size()), isPython);
    code = code.substr(0, code.find_last_not_of(" \t") + 1);
    if (!code.empty() && std::string_view(":([{").find(code.back()) != std::string_view::npos)
        return indent + step;
    constexpr std::array<std::string_view, 5> leaving{"return", "pass", "break", "continue", "raise"};
    const bool leaves = isPython && std::ranges::count(leaving, code.substr(0, code.find(' '))) > 0;
    const bool goesOn = code.ends_with(',') || code.ends_with('\\');
    return leaves && !goesOn && indent.ends_with(step) ? indent.substr(0, indent.size() - step.size()) : indent;
}

} // namespace sleuth

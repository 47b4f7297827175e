#include "app/generate_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace sleuth {
namespace {

using Words = std::vector<std::string>;

/// `text` with each letter that is in `special` replaced by what `escape` makes of it.
template <typename Escape>
std::string escaped(std::string_view text, std::string_view special, const Escape& escape) {
    std::string result;
    for (const char letter : text)
        result += special.find(letter) == std::string_view::npos ? std::string(1, letter) : escape(letter);
    return result;
}

std::string roff(std::string_view text) {
    const std::string line = escaped(text, "\\-'`\n", [](char letter) -> std::string {
        return letter == '\\'   ? "\\e"
               : letter == '-'  ? "\\-"
               : letter == '\'' ? "\\(aq"
               : letter == '`'  ? "\\(ga"
                                : " ";
    });
    return line.starts_with('.') ? "\\&" + line : line;
}

std::string upper(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return text;
}

std::string synopsisOf(const CommandHelp& command) {
    std::string text = fmt::format("\\fBtensorsleuth {}\\fR", roff(command.name));
    if (!std::ranges::all_of(command.options, &OptionHelp::isPositional))
        text += " [\\fIOPTIONS\\fR]";
    for (const OptionHelp& option : command.options) {
        const std::string word = fmt::format("\\fI{}\\fR{}", roff(upper(option.names[0])), option.repeats ? "..." : "");
        if (option.isPositional())
            text += option.required ? " " + word : " [" + word + "]";
    }
    return text;
}

std::string entryOf(const OptionHelp& option) {
    std::string head = option.isPositional()
                           ? fmt::format("\\fI{}\\fR", roff(upper(option.names[0])))
                           : fmt::format("\\fB{}\\fR", roff(fmt::format("{}", fmt::join(option.names, ", "))));
    if (!option.value.empty())
        head += fmt::format(" \\fI{}\\fR", roff(option.value));
    return fmt::format(".TP\n{}\n{}\n", head, roff(option.description));
}

/// A shell command that prints what else this positional argument can be than a file. May be empty.
std::string listerFor(const OptionHelp& option, std::string_view program) {
    const std::string& name = option.names[0];
    const char* command = name == "scenario" ? "list" : name == "lesson" ? "lessons" : nullptr;
    return command ? fmt::format("{} {} 2>/dev/null | cut -d\" \" -f1", program, command) : "";
}

std::string bashCaseOf(const CommandHelp& command) {
    Words options{"--help"};
    Words valued;
    Words others;
    std::string choices;
    for (const OptionHelp& option : command.options) {
        if (option.isPositional()) {
            others.insert(others.end(), option.choices.begin(), option.choices.end());
            if (const std::string lister = listerFor(option, "\"$program\""); !lister.empty())
                others.push_back("$(" + lister + ")");
            continue;
        }
        options.insert(options.end(), option.names.begin(), option.names.end());
        if (!option.value.empty())
            valued.insert(valued.end(), option.names.begin(), option.names.end());
        if (!option.choices.empty())
            choices += fmt::format("        {}) words='{}' ;;\n", fmt::join(option.names, " | "),
                                   fmt::join(option.choices, " "));
    }
    return fmt::format("    {})\n        case $previous in\n{}        {}) return ;;\n"
                       "        *) if [[ $word == -* ]]; then words='{}'; else words=\"{}\"; fi ;;\n"
                       "        esac\n        ;;\n",
                       command.name, choices, fmt::join(valued.empty() ? Words{"--"} : valued, " | "),
                       fmt::join(options, " "), fmt::join(others, " "));
}

/// For the inside of a specification in single quotes.
std::string zsh(std::string_view text) {
    return escaped(text, "\\[]:'\n", [](char letter) {
        return letter == '\'' ? std::string("'\\''") : letter == '\n' ? std::string(" ") : std::string{'\\', letter};
    });
}

std::string zshCaseOf(const CommandHelp& command) {
    std::string text = fmt::format("{})\n    _arguments -S '--help[Print the options]'", command.name);
    for (const OptionHelp& option : command.options) {
        std::string action = option.choices.empty() ? "_files" : fmt::format("({})", fmt::join(option.choices, " "));
        if (option.isPositional()) {
            if (const std::string lister = listerFor(option, "$program"); !lister.empty())
                action = fmt::format("{{compadd -- $({}); _files}}", lister);
            text += fmt::format(" \\\n        '{}:{}:{}'", option.repeats ? "*" : "", zsh(option.names[0]), action);
            continue;
        }
        for (const std::string& name : option.names)
            text += fmt::format(" \\\n        '*{}[{}]{}'", name, zsh(option.description),
                                option.value.empty() ? "" : fmt::format(":{}:{}", zsh(option.value), action));
    }
    return text + "\n    ;;\n";
}

} // namespace

std::string manualPage(const std::vector<CommandHelp>& commands) {
    std::string page = R"(.TH TENSORSLEUTH 1 "" "tensorsleuth )" TENSORSLEUTH_VERSION R"(" "User Commands"
.ad l
.nh
.SH NAME
tensorsleuth, tensorsleuth\-gui \- find which elements of a tensor sometimes come out wrong, and why
.SH SYNOPSIS
)";
    for (const CommandHelp& command : commands)
        page += synopsisOf(command) + "\n.br\n";
    page += R"(\fBtensorsleuth\-gui\fR [\fIOPTIONS\fR] [\fIFILE\fR]
.SH DESCRIPTION
\fBtensorsleuth\fR runs a PyTorch or NumPy script, or a C++ program, with everything pinned.
It then varies what memory holds, seeds and threads, one at a time, and names the elements that change, the cause,
and the line to look at.
.PP
\fBtensorsleuth\-gui\fR does the same in a window, where it is installed; \fBtensorsleuth\-gui \-\-help\fR lists its
options.
.SH COMMANDS
)";
    for (const CommandHelp& command : commands) {
        page += fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.summary));
        for (const OptionHelp& option : command.options)
            page += entryOf(option);
        std::istringstream footer(command.footer);
        const char* separator = ".PP";
        for (std::string line; std::getline(footer, line);)
            if (!line.empty())
                page += fmt::format("{}\n{}\n", std::exchange(separator, ".br"), roff(line));
    }
    return page + R"(.SH SEE ALSO
The full manual is in \fIshare/doc/tensorsleuth*\fR under the same prefix, beginning with \fIREADME.md\fR.
.PP
\fBvalgrind\fR(1)
)";
}

std::string bashCompletion(const std::vector<CommandHelp>& commands) {
    Words names;
    std::string cases;
    for (const CommandHelp& command : commands) {
        names.push_back(command.name);
        cases += bashCaseOf(command);
    }
    return fmt::format(R"script(# Made by `tensorsleuth generate bash`.
_tensorsleuth() {{
    local program=${{1/#\~/$HOME}} word=$2 previous=$3 words=
    COMPREPLY=()
    [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " == *" -- "* ]] && return
    if [[ $program == *-gui ]]; then
        [[ $word == -* ]] && words=$("$program" --help 2>/dev/null | grep -o -e '--[a-z][a-z-]*')
    elif ((COMP_CWORD == 1)); then
        compopt +o default 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W '{} --help --version' -- "$word")
        return
    else case ${{COMP_WORDS[1]}} in
{}    esac fi
    # Not compgen -W, which would expand what it is given, and a lesson's name is anyone's to choose.
    local each candidates
    read -r -d '' -a candidates <<<"$words"
    for each in "${{candidates[@]}}"; do
        [[ $each == "$word"* ]] && COMPREPLY+=("$each")
    done
    [[ $word == -* ]] || mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$word")
}}
complete -o default -o filenames -F _tensorsleuth tensorsleuth tensorsleuth-gui
)script",
                       fmt::join(names, " "), cases);
}

std::string zshCompletion(const std::vector<CommandHelp>& commands) {
    std::string names;
    std::string cases;
    for (const CommandHelp& command : commands) {
        names += fmt::format("        '{}:{}'\n", command.name, zsh(command.summary));
        cases += zshCaseOf(command);
    }
    return fmt::format(R"(#compdef tensorsleuth
# Made by `tensorsleuth generate zsh`.
local program=${{~words[1]}}
if ((CURRENT == 2)); then
    local -a subcommands=(
{}    )
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       names, cases);
}

} // namespace sleuth

#include "core/present/words/window_words.h"

#include <array>
#include <string_view>
#include <utility>

namespace sleuth {

std::string inWindowWords(std::string text) {
    using Phrases = std::pair<std::string_view, std::string_view>;
    static constexpr std::array phrases{
        Phrases{"longer, raise --timeout", "longer, raise the timeout under Options"},
        Phrases{"; raise --timeout", "; raise the timeout under Options"},
        Phrases{"name another interpreter with --python", "choose another under Python in the toolbar"},
        Phrases{"name one with --python", "choose one under Python in the toolbar"},
        Phrases{"(chosen with --python)", "(chosen under Python in the toolbar)"},
        Phrases{"an interpreter that has it with --python", "an interpreter that has it under Python in the toolbar"},
        Phrases{"a smaller input, or --jobs 1", "a smaller input, or one run at once under Options"},
        Phrases{"say with --atol or --rtol how far", "say under Options how far"},
        Phrases{"--rtol takes a number from 0 up, and goes with --expected",
                "Under Options, rtol takes a number from 0 up"},
        Phrases{"--atol takes a number from 0 up, and goes with --expected",
                "Under Options, atol takes a number from 0 up"},
        Phrases{"; `--seed ", "; under Options, `seed "},
        Phrases{"; --list names them", "; try a wider pattern, such as `*norm*`"},
        Phrases{"needs --memcheck)", "needs Memcheck)"},
        Phrases{"Only --memcheck shows", "Only Memcheck shows"},
        Phrases{"Replay a failing seed with `--seed`", "Replay a failing seed by entering it under Options"},
        Phrases{"run the script that made these tensors with `tensorsleuth run`",
                "open the script that made these tensors, and run it"},
        Phrases{"`tensorsleuth list` has no scenario of that name", "no built-in scenario of that name"},
    };
    for (const auto& [ofCommandLine, ofWindow] : phrases)
        if (const std::size_t at = text.rfind(ofCommandLine); at != std::string::npos)
            text.replace(at, ofCommandLine.size(), ofWindow);
    return text;
}

} // namespace sleuth

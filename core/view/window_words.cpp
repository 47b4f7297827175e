#include "core/view/window_words.h"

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

#include "core/present/words/bug_report_text.h"

#include "core/present/exports/escape.h"

#include <fmt/format.h>

namespace sleuth {

std::vector<std::pair<std::string, std::string>> environmentFacts(const Case& found) {
    const Environment& environment = found.environment;
    std::vector<std::pair<std::string, std::string>> facts(environment.libraries.rbegin(),
                                                           environment.libraries.rend());
    facts.emplace_back("Python", environment.pythonVersion);
    facts.insert(facts.end(), environment.facts.begin(), environment.facts.end());
    facts.emplace_back("CPU features", fmt::format("{}", fmt::join(environment.cpuFeatures, " ")));
    facts.emplace_back("Valgrind", found.memcheck ? found.memcheck->valgrindVersion : "");
    facts.emplace_back("tensorsleuth", TENSORSLEUTH_VERSION);
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

std::string introduce(const std::optional<PlainRecipe>& recipe) {
    if (!recipe)
        return "No way to see this without tensorsleuth has been tried.";
    if (!recipe->isConfirmed())
        return fmt::format("No way to see this without tensorsleuth could be confirmed: {}.", recipe->whyNot);
    if (recipe->sides.size() == 1)
        return fmt::format("The command below needs no tool. It was run {} times on the reported versions, and printed "
                           "the wrong value every time.",
                           recipe->times);
    return fmt::format("The two commands below need no tool. Each was run {} times on the reported versions, and they "
                       "differed every time, as the comments quote. {}",
                       recipe->times, recipe->explanation);
}

std::string transcriptOf(const PlainRecipe& recipe) {
    std::string text;
    for (const PlainRecipe::Side& side : recipe.sides) {
        std::vector<std::string> words = side.variables;
        words.insert(words.end(), recipe.command.begin(), recipe.command.end());
        text += fmt::format("{}\n# {}\n", shellCommand(words),
                            side.seen.substr(std::min(side.seen.find_first_not_of(' '), side.seen.size())));
    }
    return text;
}

} // namespace sleuth

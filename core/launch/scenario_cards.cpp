#include "core/launch/scenario_cards.h"

#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/launch/find_scenario.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <sstream>

namespace sleuth {

std::vector<ScenarioCard> scenarioCards() {
    const std::vector<Scenario> scenarios = builtInScenarios();
    const auto index = nlohmann::json::parse(readFile(dataFolder() / "scenarios/index.json"), nullptr, false);
    std::vector<ScenarioCard> cards;
    std::set<std::string> twins;
    for (const Scenario& scenario : scenarios) {
        const nlohmann::json& entry = index.at(cards.size());
        ScenarioCard& card = cards.emplace_back(ScenarioCard{scenario});
        if (const auto twin = std::ranges::find(scenarios, entry.value("twin", ""), &Scenario::name);
            twin != scenarios.end()) {
            card.twin = *twin;
            twins.insert(twin->name);
        }
        for (const Cause cause : allCauses)
            if (wordsFor(cause).name == entry.value("cause", ""))
                card.cause = cause;
        std::istringstream rows(entry.value("picture", ""));
        for (std::string row; rows >> row;)
            card.picture.push_back(row);
        card.isFirstStep = entry.value("first_step", false);
    }
    std::erase_if(cards, [&](const ScenarioCard& card) { return twins.contains(card.scenario.name); });
    return cards;
}

std::string counterpartOf(const std::vector<ScenarioCard>& cards, const std::string& name) {
    for (const ScenarioCard& card : cards) {
        if (card.twin && card.scenario.name == name)
            return card.twin->name;
        if (card.twin && card.twin->name == name)
            return card.scenario.name;
    }
    return "";
}

} // namespace sleuth

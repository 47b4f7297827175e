#include "ui/window/gallery.h"

#include "core/launch/find_scenario.h"
#include "ui/support/plain_text.h"

#include <algorithm>

namespace sleuth {

Gallery::Gallery() : EntryList("gallery") {
    fill({});
    checking_.start(
        [this](const std::stop_token& stop) -> LatestJob::Delivery {
            return [this, checked = checkPrerequisites(stop)] {
                if (!std::ranges::all_of(checked, &Prerequisite::present))
                    fill(checked);
            };
        },
        // A run will say what is wrong.
        [](const QString&) {});
}

void Gallery::fill(const std::vector<Prerequisite>& checked) {
    clear();
    for (const Scenario& scenario : builtInScenarios()) {
        const std::string lack = describeLack(checked, scenario.name);
        addEntry(fromUtf8(scenario.name), fromUtf8(scenario.title + (lack.empty() ? "" : "\n⚠ " + lack)))
            ->setData(Qt::UserRole, fromUtf8(scenario.name));
    }
}

} // namespace sleuth

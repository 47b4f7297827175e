#include "core/engine/factors/factor.h"
#include "core/engine/factors/rounding.h"

namespace sleuth {
namespace {

bool placesObjects(const Experiment& experiment) {
    return experiment.baseline()->uses.contains(Cause::Addresses);
}

/// In any one layout, a set of two keeps its order half of the time.
std::vector<Level> layouts(const Experiment& experiment) {
    if (!placesObjects(experiment) || experiment.hasEffect(Cause::Addresses))
        return {};
    return {1, 2, 3, 4};
}

} // namespace

Factor addressesFactor() {
    return {.cause = Cause::Addresses,
            .levels = layouts,
            .movesWithOthers = true,
            .isRounding = firstVisibleChangeRounds,
            .wasVaried = [](Experiment& experiment) { return placesObjects(experiment); },
            .sites = setOrderSites()};
}

} // namespace sleuth

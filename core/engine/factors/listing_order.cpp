#include "core/engine/factors/audit.h"
#include "core/engine/factors/factor.h"

#include <fmt/format.h>

namespace sleuth {
namespace {

bool listsAFolder(const Experiment& experiment) {
    return experiment.baseline()->uses.contains(Cause::ListingOrder);
}

/// Reversed first, which changes any order. Shuffles move the name in the middle too.
std::vector<Level> orders(const Experiment& experiment) {
    if (!listsAFolder(experiment) || experiment.hasEffect(Cause::ListingOrder))
        return {};
    return {1, 2, 3};
}

std::string explainListing(const std::string& place, const std::string&) {
    return fmt::format("a folder is listed at {}, and the result follows the order of its names. That order differs "
                       "between file systems, and between copies of the folder",
                       place);
}

} // namespace

Factor listingOrderFactor() {
    return {.cause = Cause::ListingOrder,
            .levels = orders,
            .triesEveryLevel = true,
            .isRounding = [](Experiment& experiment,
                             const Contrast& contrast) { return staysWithinRounding(experiment, contrast); },
            .wasVaried = [](Experiment& experiment) { return listsAFolder(experiment); },
            .sites = FactorSites{explainListing}};
}

} // namespace sleuth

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

void blameListing(Origin& origin) {
    const BlockEvent& listing = origin.allocated;
    if (!listing.at.known()) {
        origin.explanation = "A folder is listed outside the scenario's own lines, and its order changes the result.";
        return;
    }
    origin.explanation = fmt::format("A folder is listed at {}, and the result follows the order of its names. That "
                                     "order differs between file systems, and between copies of the folder.",
                                     describe(listing.at));
    origin.culprit = Culprit{listing.at, listing.source, "", FaultIn::Unknown, "Sort the names before they are used."};
}

} // namespace

Factor listingOrderFactor() {
    return {.cause = Cause::ListingOrder,
            .levels = orders,
            .isRounding = [](Experiment& experiment,
                             const Contrast& contrast) { return staysWithinRounding(experiment, contrast); },
            .wasVaried = [](Experiment& experiment) { return listsAFolder(experiment); },
            .blame = blameListing};
}

} // namespace sleuth

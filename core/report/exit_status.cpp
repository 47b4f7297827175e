#include "core/report/exit_status.h"

#include <algorithm>
#include <stdexcept>

namespace sleuth {

FailOn::FailOn(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        rounding_ |= word == "rounding" || word == "any";
        bool known = word == "rounding" || word == "none";
        std::string choices;
        for (const Cause cause : allCauses) {
            choices.append(wordsFor(cause).name).append(", ");
            if (word == wordsFor(cause).name || word == "any" || (word == "faults" && cause != Cause::Rng) ||
                (word == "memory" && isMemoryCause(cause))) {
                causes_.insert(cause);
                known = true;
            }
        }
        if (!known)
            throw std::invalid_argument(
                std::string("--fail-on takes ").append(choices).append("rounding, memory, faults, any or none, not ") +
                word);
    }
}

int FailOn::exitStatus(const Case& found) const {
    if (found.verdict == Verdict::Inconclusive)
        return inconclusiveStatus;
    bool fails = false;
    forEachFinding(
        found, [&](const auto& finding) { fails |= finding.rounding ? rounding_ : causes_.contains(finding.cause); });
    if (fails)
        return failingFindingStatus;
    // A finding that is let through must not let through what was never tested.
    const auto wasTested = [&](Cause cause) {
        return cause == Cause::Unexplained || std::ranges::count(found.tested, cause) > 0;
    };
    return std::ranges::all_of(causes_, wasTested) ? 0 : inconclusiveStatus;
}

} // namespace sleuth

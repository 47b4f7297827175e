#include "core/present/terminal/exit_status.h"

#include "core/model/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace sleuth {
namespace {

/// Release 0.1.0 called these unexplained, and a build that fails on that must still fail on them.
constexpr std::array onceUnexplained{Cause::Clock, Cause::Addresses, Cause::Scheduling};

} // namespace

FailOn::FailOn(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        rounding_ |= word == "rounding" || word == "any";
        bool known = word == "rounding" || word == "none";
        std::string choices;
        for (const Cause cause : allCauses) {
            choices.append(wordsFor(cause).name).append(", ");
            if (word == wordsFor(cause).name || word == "any" || (word == "faults" && cause != Cause::Rng) ||
                (word == "memory" && isMemoryCause(cause)) ||
                (word == "unexplained" && std::ranges::count(onceUnexplained, cause) > 0)) {
                causes_.insert(cause);
                known = true;
                const bool needsAsking = cause == Cause::NonFinite || cause == Cause::CpuFeatures;
                // Where torch has an allocator of its own, these two can never be tested.
                const bool needsOurAllocator = cause == Cause::OutOfBounds || cause == Cause::UseAfterFree;
                if (needsOurAllocator && (word == "faults" || word == "any"))
                    continue;
                if (needsAsking ? word == wordsFor(cause).name : std::ranges::count(standardFactors, cause) > 0)
                    required_.insert(cause);
            }
        }
        if (!known)
            throw std::invalid_argument(
                std::string("--fail-on takes ").append(choices).append("rounding, memory, faults, any or none, not ") +
                word);
    }
}

int FailOn::exitStatus(const Case& found) const {
    if (failsOnNonFinite(found))
        return failingFindingStatus;
    if (found.verdict == Verdict::Inconclusive)
        return inconclusiveStatus;
    if (hasFinding(found, [this](const auto& finding) { return this->fails(finding); }))
        return failingFindingStatus;
    // A finding that is let through must not let through what was never tested.
    if (found.memcheck && found.memcheck->state != MemcheckEvidence::State::Complete)
        return inconclusiveStatus;
    const auto wasTested = [&](Cause cause) { return found.files || found.hasTested(cause); };
    return std::ranges::all_of(required_, wasTested) ? 0 : inconclusiveStatus;
}

Summary summarize(std::span<const Case> cases) {
    const auto badness = [](const Case& found) {
        // A stable case of which memcheck has something to say must not hide behind a clean one.
        const auto isUndefined = [](const auto& entry) { return !entry.second.undefined.empty(); };
        const bool hasRemarks = found.memcheck && (!found.memcheck->errors.empty() ||
                                                   std::ranges::any_of(found.memcheck->captures, isUndefined));
        return std::tuple(found.verdict, hasFault(found), hasRemarks);
    };
    std::vector<std::string> counts;
    for (const Verdict verdict : {Verdict::Inconclusive, Verdict::Diverges, Verdict::Stable})
        if (const auto count = std::ranges::count(cases, verdict, &Case::verdict); count > 0)
            counts.push_back(fmt::format("{} {}", count, nameOf(verdict)));
    const Case& worst = *std::ranges::max_element(cases, {}, badness);
    return {worst.verdict,
            fmt::format("Of {} scripts ({}), `{}`: {}", cases.size(), fmt::join(counts, ", "), worst.scenario.name,
                        sentenceOf(worst.reason)),
            leadingCode(worst.reason)};
}

} // namespace sleuth

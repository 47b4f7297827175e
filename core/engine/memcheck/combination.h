#pragma once

// Memcheck's evidence beside the factors'.

#include "core/model/case.h"

namespace sleuth::memcheck {

/// The factors say whether garbage changes an element; memcheck says whether garbage flows into it.
enum class Combination {
    GarbageInResult, ///< Undefined, and a fill changes it.
    BeyondFills,     ///< Undefined, no fill changes it, and none reaches its source or that is not known.
    ChangedOnly,     ///< Defined, yet a fill changes it.
    NoEffectSeen,    ///< Undefined, and the fills varied its source without changing it.
    Clean,
};

struct CombinedElements {
    Combination combination = Combination::Clean;
    ElementSet elements;
};

/// The elements that differ under some memory factor whose cause `counts`.
[[nodiscard]] ElementSet changedBy(const CaptureReport& report, bool (*counts)(Cause));

/// The same under any of them.
[[nodiscard]] ElementSet changedByFills(const CaptureReport& report);

/// Every element of the capture in one group, the worst first. Empty if memcheck did not check the capture.
[[nodiscard]] std::vector<CombinedElements> combine(const Case& found, const CaptureReport& report);

/// No two runs differ in such a finding, so its example holds the baseline twice.
template <typename AnyFinding>
[[nodiscard]] bool isFromMemcheck(const AnyFinding& finding) {
    return isMemoryCause(finding.cause) && finding.example.reference == finding.example.varied;
}

/// Tells results from scratch: leftover variables are results only where there are no others.
class ResultFilter {
public:
    explicit ResultFilter(const Case& found);

    bool operator()(const Capture& capture) const { return leftoversCount_ || capture.role != Role::Leftover; }

private:
    bool leftoversCount_;
};

} // namespace sleuth::memcheck

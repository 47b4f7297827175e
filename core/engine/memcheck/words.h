#pragma once

// Memcheck's evidence beside the factors', in words that the command line and the window share.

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
    /// "undefined, and changed by the fills: garbage in the result".
    std::string meaning;
};

/// The elements that differ under some memory factor.
[[nodiscard]] ElementSet changedByFills(const CaptureReport& report);

/// Every element of the capture in one group, the worst first. Empty if memcheck did not check the capture.
[[nodiscard]] std::vector<CombinedElements> combine(const Case& found, const CaptureReport& report);

/// As in JSON: "garbage-in-result".
[[nodiscard]] std::string_view nameOf(Combination combination);
[[nodiscard]] std::string_view nameOf(GarbageSource::Kind kind);
[[nodiscard]] std::string_view nameOf(MemcheckEvidence::State state);

/// Marks an element on a map.
[[nodiscard]] char glyphOf(Combination combination);

/// "6 of 30 elements (the last column)".
[[nodiscard]] std::string describe(const ElementSet& elements, const Shape& shape);

/// "a local variable of `fill` (repro.cpp:4)".
[[nodiscard]] std::string describe(const GarbageSource& source);

/// "libdnnl.so.2 under `gemm` (repro.cpp:4)": the first frame past the allocators, then the user's. May be empty.
[[nodiscard]] std::string describe(const Stack& stack);

/// One element's bytes from Definedness::bits, the highest bit first: "uuuuuuuu .......u", where u is undefined.
[[nodiscard]] std::string describeBits(std::span<const std::byte> bits);

/// Sentences on what memcheck could not see: other CPU code, other processes.
[[nodiscard]] std::vector<std::string> caveats(const MemcheckEvidence& evidence);

/// "Memcheck did not run: ...", as a sentence; empty if it is complete.
[[nodiscard]] std::string describeObstacle(const MemcheckEvidence& evidence);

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

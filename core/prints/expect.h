#pragma once

#include "core/prints/changes.h"
#include "core/prints/sheet.h"

namespace sleuth {

struct TodaysPrint {
    KeptPrint print;
    /// A printer that throws has changed; a missing one has not.
    PrintChanges changes;
};

/// A print that was found in a text.
struct OldPrint {
    PrintedTensor read;
    /// Without the margin, if its lines had one.
    std::string text;
    /// Of a sparse one.
    std::string brokenInvariant;
    /// If its neighbour is another printer's print of the same tensor, and shows at least as much: its place among the
    /// prints, and what this one loses against it.
    std::optional<std::size_t> fullerTwin;
    PrintLosses losses;
    /// Why it was not printed again, as a clause; or else one result for each interpreter.
    std::string notRebuilt;
    std::vector<TodaysPrint> today;

    [[nodiscard]] bool changed() const;
    /// Every interpreter had its printer.
    [[nodiscard]] bool compared() const;
};

/// Finds the prints in a text, rebuilds their tensors, and prints each again as it was printed then.
/// `plan.printers` is not used. Throws UnreadablePrint or Stopped.
[[nodiscard]] std::vector<OldPrint> printAgain(std::string_view pasted, const PrintPlan& plan, bool ignoresWhiteSpace,
                                               const std::stop_token& stop);

} // namespace sleuth

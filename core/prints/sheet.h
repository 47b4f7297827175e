#pragma once

#include "core/prints/host.h"
#include "core/prints/loss.h"

namespace sleuth {

/// A capture in the run to show, and a second run that it is compared with.
struct PrintSubject {
    const CaptureReport* report = nullptr;
    RunPtr run;
    /// May be null.
    RunPtr reference;

    /// Null if that run lacks the capture.
    [[nodiscard]] const TensorValue* valueIn(const RunPtr& someRun) const;
};

/// The two runs of its first finding or note; else the first run that has it.
[[nodiscard]] PrintSubject subjectOf(const Case& found, const CaptureReport& report);

/// The captures with findings, the leading one first. If there are none, the results; else the leftovers.
[[nodiscard]] std::vector<const CaptureReport*> capturesThatMatter(const Case& found);

struct PrintPlan {
    /// At least one. Each printer but the exact form gets a column for each.
    std::vector<std::shared_ptr<PrintHost>> hosts;
    std::vector<Printer> printers{Printer::Eager, Printer::TorchScript, Printer::Cpp, Printer::NumPy, Printer::Exact};
    PrintOptions options;
    PrintLimits limits;
};

/// Prints each subject in its run, and in its reference if it differs there. Throws Stopped.
[[nodiscard]] std::vector<KeptPrint> printSubjects(std::span<const PrintSubject> subjects, const PrintPlan& plan,
                                                   const std::stop_token& stop);

struct JudgedPrint {
    KeptPrint print;
    /// Empty if the print has an error.
    PrintLosses losses;
    /// Sentences: it hides elements that have a finding; another run differs and prints the same.
    std::vector<std::string> warnings;
};

/// One capture in one run, by every printer.
struct PrintSheet {
    PrintSubject subject;
    TensorValue value;
    /// The elements that have other bits in the reference run.
    ElementSet differing;
    std::vector<JudgedPrint> columns;
    /// For a sparse tensor: the invariant that it breaks, or nothing.
    std::string brokenInvariant;
    /// The prints are those that a case kept.
    bool kept = false;
};

/// Of those `prints` that are of the subject. It has no columns if there are none.
[[nodiscard]] PrintSheet makeSheet(const PrintSubject& subject, std::span<const KeptPrint> prints);

/// One for each subject: of the `kept` prints if it has any there, and else printed now. Throws Stopped.
[[nodiscard]] std::vector<PrintSheet> sheetsOf(std::span<const PrintSubject> subjects, std::span<const KeptPrint> kept,
                                               const PrintPlan& plan, const std::stop_token& stop);

} // namespace sleuth

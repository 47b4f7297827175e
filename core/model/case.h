#pragma once

#include "core/model/cause.h"
#include "core/model/environment.h"
#include "core/model/memcheck_evidence.h"
#include "core/model/origin.h"
#include "core/model/run.h"
#include "core/model/scenario.h"
#include "core/tensor/element_set.h"

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace sleuth {

/// Two runs that differ in one factor alone, so what differs between them is caused by it.
struct Contrast {
    RunPtr reference;
    RunPtr varied;

    bool operator==(const Contrast&) const = default;
};

/// What one cause does to one capture.
struct Finding {
    Cause cause = Cause::Unexplained;
    ElementSet elements;
    /// Its shape, dtype or sparse structure changed in some run.
    bool reshaped = false;
    /// Some run never reached it.
    bool missing = false;
    /// A thread effect that repeats exactly for each count, and begins within rounding.
    bool rounding = false;
    /// Runs in which the first of `elements` differs.
    Contrast example;
    /// Set only if poisoning that allocation alone changed these elements. A capture has a finding for each origin.
    OriginPtr origin;
};

/// What one cause does to a run as a whole.
struct RunFinding {
    /// Heap: a write into a red zone or a freed block, whether or not a result shows it.
    /// Test: the outcome of one test of a suite.
    /// WrittenFile: the text of a file, while nothing that was printed differs.
    enum class In { Text, Outcome, Heap, Test, WrittenFile };

    Cause cause = Cause::Unexplained;
    In in = In::Text;
    bool rounding = false;
    /// The first differing line of text, or the outcome in words, in each of the example's runs.
    /// A stray write is described in the second alone.
    std::string referenceText;
    std::string variedText;
    Contrast example;
    OriginPtr origin;
    /// The name of the test, if it is in one.
    std::string test;

    [[nodiscard]] bool isInText() const { return in == In::Text || in == In::WrittenFile; }
};

/// As in JSON: "text", "file".
[[nodiscard]] std::string_view nameOf(RunFinding::In in);
/// "printed text", "stray write".
[[nodiscard]] std::string_view nounFor(RunFinding::In in);

struct CaptureReport {
    /// From the baseline, or else from the first run that has it.
    Capture capture;
    /// By severity.
    std::vector<Finding> findings;
    /// Differences in a leftover variable that reach no result, and a NaN or inf that the script computes whatever the
    /// conditions. They do not count toward the verdict.
    std::vector<Finding> noted;
    /// How many natural runs differ from the first natural run.
    int naturalRunsDiffering = 0;
};

/// Whether it differs between runs, and that reaches no result.
[[nodiscard]] bool differsHarmlessly(const CaptureReport& report);

/// What one printer made of a capture. Kept, so that a saved case shows it where there is no torch.
struct KeptPrint {
    std::string capture;
    int run = 0;
    /// Such as "PyTorch eager", and the version of the library that printed.
    std::string printer;
    std::string version;
    /// One of these two is empty.
    std::string text;
    std::string error;
    /// It threw or crashed, and was not merely missing or stopped by a limit. A case file does not keep this.
    bool printerFailed = false;
    /// The printer, or its way to hold such a tensor, does not exist. The error then begins with `missingPrefix`.
    bool printerMissing = false;

    static constexpr std::string_view missingPrefix = "missing: ";
};

/// What came of running under many seeds.
struct SeedSweep {
    std::uint32_t tried = 0;
    /// Those whose results hold a NaN or inf.
    std::vector<std::uint32_t> failing;
};

/// Why the absence of a fault would not mean that there is none.
struct Doubt {
    /// The first is the one to tell first.
    enum class Kind {
        Runs,        ///< They failed, or there is no telling what they show.
        Unfinished,  ///< Experiments are missing.
        NotCompared, ///< A file, or a part of one.
        CauseOpen,   ///< A fault was seen, and the search was stopped before its cause was certain.
        Seeds,
        Answer,
        MemcheckFellShort,
        MemcheckSawUntested,
        MemcheckSawNoEffect, ///< Garbage that the fills varied in vain. It is told, and leaves the verdict alone.
    };

    Kind kind = Kind::Runs;
    Message why;

    [[nodiscard]] bool isMemchecks() const { return kind >= Kind::MemcheckFellShort; }
};

/// What a verdict covers, and what it does not. Each entry is a phrase.
struct Ledger {
    std::vector<Message> compared;
    std::vector<Message> notCompared;
    /// The factors that reached the script.
    std::vector<Message> varied;
    std::vector<Message> notVaried;
};

/// Tensors that were saved elsewhere. Each file or folder is one run, and no factor is tested.
struct ComparedFiles {
    std::vector<std::string> paths;
    /// What counts as equal. Without one, only equal bits do.
    std::optional<Tolerance> tolerance;
};

enum class Verdict { Stable, Diverges, Inconclusive };

[[nodiscard]] std::string_view nameOf(Verdict verdict);

/// A scenario with its environment, runs and findings. Copies share the runs, and keep their bytes readable.
struct Case {
    Scenario scenario;
    Environment environment;
    /// Set if these are its subject. Its scenario is then no more than a name.
    std::optional<ComparedFiles> files;
    /// Only `judge` sets these two. In a reason's words, names from the scenario stand in `backquotes`.
    Verdict verdict = Verdict::Inconclusive;
    Message reason;
    /// Another tool's own words on why the scenario could not run, such as a compiler's errors. Mostly empty.
    std::string details;
    /// The factors whose experiments are complete.
    std::vector<Cause> tested;
    /// False in an early verdict, and after a stop or an error.
    bool complete = false;
    /// In the order of capturing.
    std::vector<CaptureReport> captures;
    std::vector<RunFinding> findings;
    /// A clause on a NaN or inf that the baseline computes and shows, and where that begins. Both may be empty.
    Message nonFinite;
    OriginPtr nonFiniteOrigin;
    /// If the baseline crashed.
    std::optional<BlockEvent> crash;
    /// The steps up to that crash. See `Request::detailsTimelines`.
    std::optional<Timeline> crashTimeline;
    std::vector<Doubt> doubts;
    /// Empty for files, and in a case that release 0.1.0 saved.
    Ledger ledger;
    /// To show them, use `notesOf`.
    std::vector<Message> notes;
    std::optional<MemcheckEvidence> memcheck;
    /// By number. The first is the baseline.
    std::vector<RunPtr> runs;
    /// Further ones: those that were repeated, given up, or made ahead in vain.
    int runsSetAside = 0;
    double seconds = 0;
    /// By path, as they were when the scenario ran: its own file, and those of the user's that findings point into.
    std::map<std::string, std::string> sources;
    std::vector<KeptPrint> prints;
    std::optional<SeedSweep> seedSweep;
    /// The options of `tensorsleuth run` that bear on the verdict, such as "--seeds", "30", to run it again.
    std::vector<std::string> options;

    [[nodiscard]] std::size_t runsMade() const { return runs.size() + static_cast<std::size_t>(runsSetAside); }
    [[nodiscard]] bool hasTested(Cause cause) const;
};

/// Whether a finding calls for a fix: all but unseeded random numbers and rounding.
template <typename AnyFinding>
[[nodiscard]] bool isFault(const AnyFinding& finding) {
    return finding.cause != Cause::Rng && !finding.rounding;
}

/// Calls `visit` with every Finding and every RunFinding.
template <typename AnyCase, typename Visitor>
void forEachFinding(AnyCase& found, const Visitor& visit) {
    for (auto& report : found.captures)
        for (auto& finding : report.findings)
            visit(finding);
    for (auto& finding : found.findings)
        visit(finding);
}

/// Its notes, and then the doubts that its reason leaves out.
[[nodiscard]] std::vector<Message> notesOf(const Case& found);

/// The same, as sentences.
[[nodiscard]] std::vector<std::string> noteSentences(const Case& found, Audience audience = Audience::Terminal);

/// The ledger in words, such as "Compared" and "2 tensors, 5 lines of text". A part without entries is left out.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> ledgerLines(const Case& found,
                                                                           Audience audience = Audience::Terminal);

/// Each once, in the order of the findings.
[[nodiscard]] std::vector<OriginPtr> originsOf(const Case& found);

/// Among findings of one cause, the least is the one to show first: its source, or else a result.
[[nodiscard]] std::tuple<bool, bool, bool> leadingRank(const Finding& finding, const Capture& capture);

/// The capture to show first: the earliest source or result with the worst finding. Null if no capture has a finding.
[[nodiscard]] const CaptureReport* leadingCapture(const Case& found);

/// "float32 6x8", with the layout if that is sparse.
[[nodiscard]] std::string typeText(const TensorValue& value);

/// "`out` (repro.py:4)".
[[nodiscard]] std::string nameAndPlace(const Capture& capture);

/// "5 of 9 elements depend on memory that was never written", without the capture's name.
[[nodiscard]] std::string describe(const Finding& finding, const Capture& capture);

/// "The printed text depends on the number of threads".
[[nodiscard]] std::string describe(const RunFinding& finding);

/// "/usr/bin/python3 (the system's): Python 3.11.2, torch 1.13.1".
[[nodiscard]] std::string describe(const Environment& environment);

} // namespace sleuth

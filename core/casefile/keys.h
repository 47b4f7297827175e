#pragma once

// The keys of each type in a case file's manifest. Saving and loading both follow this one description.
// Files outlive releases: add keys, and change none. A key that a file lacks leaves its field at the default.

#include "core/casefile/words.h"

#include <algorithm>
#include <concepts>
#include <type_traits>

namespace sleuth::manifest {

inline constexpr int formatVersion = 1;
/// The archive's first member.
inline constexpr std::string_view fileName = "sleuth-case.json";

/// Constant while saving, and not while loading.
template <typename Value, typename Type>
concept A = std::same_as<std::remove_const_t<Value>, Type>;

template <typename Value>
inline constexpr bool isLoading = !std::is_const_v<std::remove_reference_t<Value>>;

/// A message is kept twice: as its words, which are all that the first release wrote and reads, and as itself.
void messageKeys(const auto& key, const char* ofWords, std::string words, const char* ofMessage, auto& message) {
    key(ofWords, words);
    if constexpr (isLoading<decltype(message)>)
        message = quote(std::move(words));
    key(ofMessage, message);
}

void noteKeys(const auto& key, std::vector<std::string> sentences, auto& notes) {
    key("notes", sentences);
    if constexpr (isLoading<decltype(notes)>)
        std::ranges::transform(sentences, std::back_inserter(notes), quote);
    key("note_messages", notes);
}

void keys(const auto& key, A<Doubt> auto& doubt) {
    key("kind", doubt.kind);
    key("why", doubt.why);
}

void keys(const auto& key, A<Ledger> auto& ledger) {
    key("compared", ledger.compared);
    key("not_compared", ledger.notCompared);
    key("varied", ledger.varied);
    key("not_varied", ledger.notVaried);
}

void keys(const auto& key, A<SourceLine> auto& at) {
    key("file", at.file);
    key("line", at.line);
}

void keys(const auto& key, A<StackFrame> auto& frame) {
    key("function", frame.function);
    key("file", frame.file);
    key("line", frame.line);
    key("module", frame.module);
    key("user", frame.inUserCode);
}

void keys(const auto& key, A<Tolerance> auto& tolerance) {
    key("relative", tolerance.relative);
    key("absolute", tolerance.absolute);
}

void keys(const auto& key, A<TensorValue> auto& value) {
    key("shape", value.shape);
    key("layout", value.layout);
    key("values", value.values);
    key("parts", value.parts);
}

void keys(const auto& key, A<Expectation> auto& expected) {
    key("value", expected.value);
    key("tolerance", expected.tolerance);
}

void keys(const auto& key, A<Labels> auto& labels) {
    key("column", labels.column);
    key("rows", labels.rows);
}

void keys(const auto& key, A<Capture> auto& capture) {
    key("name", capture.name);
    key("role", capture.role);
    key("at", capture.at);
    key("value", capture.value);
    key("repeats_earlier", capture.repeatsEarlier);
    key("device", capture.device);
    key("storage", capture.storage);
    key("expected", capture.expected);
    key("title", capture.title);
    key("worker", capture.worker);
    key("rank", capture.rank);
    key("is_number", capture.isNumber);
    key("labels", capture.labels);
}

void keys(const auto& key, A<Omission> auto& omission) {
    key("name", omission.name);
    key("role", omission.role);
    key("reason", omission.reason);
}

void keys(const auto& key, A<Outcome> auto& outcome) {
    key("kind", outcome.kind);
    key("what", outcome.what);
    key("message", outcome.message);
    key("at", outcome.at);
}

void keys(const auto& key, A<heap::Interval> auto& interval) {
    key("first", interval.first);
    key("last", interval.last);
}

/// Without the spared sites, which mean something only to the search that chose them.
void keys(const auto& key, A<heap::Selection> auto& selection) {
    key("sites", selection.sites);
    key("keys", selection.keys);
    key("red_zone_from", selection.redZoneFrom);
    key("red_zone_site", selection.redZoneSite);
    key("records_stacks", selection.recordsStacks);
    key("fence", selection.fence);
    key("fence_offset", selection.fenceOffset);
}

/// Without the wanted steps, whose values the timeline has.
void keys(const auto& key, A<StepWatch> auto& watch) {
    key("of", watch.of);
    key("keeps_values", watch.keepsValues);
    key("stop_at", watch.stopAt);
    key("finds_non_finite", watch.findsNonFinite);
    key("mended_lines", watch.mendedLines);
}

void keys(const auto& key, A<VariedUses> auto& varied) {
    key("cause", varied.cause);
    key("level", varied.level);
}

void keys(const auto& key, A<OutputWatch> auto& watch) {
    key("clear_at", watch.clearAt);
}

void keys(const auto& key, A<Cut> auto& cut) {
    key("output_lines", cut.outputLines);
    key("error_lines", cut.errorLines);
    key("captures", cut.captures);
}

/// A level, stored as the type that has its words.
template <typename Stored>
void levelKey(const auto& key, const char* name, A<Levels> auto& levels, Cause cause) {
    auto level = static_cast<Stored>(levels[cause]);
    key(name, level);
    if constexpr (isLoading<decltype(levels)>)
        levels[cause] = static_cast<Level>(level);
}

/// The file keeps a run's conditions and the path that it was read from in one object.
template <typename AnyRun>
struct HowMade {
    AnyRun& run;
};

template <typename AnyRun>
void keys(const auto& key, const HowMade<AnyRun>& made) {
    auto& [levels, process, instruments] = made.run.conditions;
    levelKey<Fill>(key, "new_blocks", levels, Cause::Uninitialized);
    levelKey<Fill>(key, "red_zones", levels, Cause::OutOfBounds);
    levelKey<Fill>(key, "freed_blocks", levels, Cause::UseAfterFree);
    levelKey<Level>(key, "seed", levels, Cause::Rng);
    levelKey<Level>(key, "threads", levels, Cause::Threads);
    levelKey<Level>(key, "hash_seed", levels, Cause::HashSeed);
    levelKey<CpuLevel>(key, "cpu_level", levels, Cause::CpuFeatures);
    // Any other factor goes by its cause's name.
    for (const Cause cause : allCauses)
        if (wordsFor(cause).isFactor() && cause != Cause::CpuFeatures &&
            std::ranges::count(standardFactors, cause) == 0)
            levelKey<Level>(key, wordsFor(cause).name.data(), levels, cause);
    key("process", process);
    key("jumping_clock", instruments.jumpingClock);
    key("selection", instruments.selection);
    key("varied_uses", instruments.variedUses);
    key("step_watch", instruments.stepWatch);
    key("compile_check", instruments.compileCheck);
    key("output_watch", instruments.outputWatch);
    key("cut", instruments.cut);
    key("reuses_blocks", instruments.reusesBlocks);
    key("takes_turns", instruments.takesTurns);
    key("saved_as", made.run.savedAs);
}

void keys(const auto& key, A<heap::StrayWrite> auto& write) {
    key("site", write.block.site);
    key("key", write.block.key);
    key("size", write.block.size);
    key("offset", write.offset);
    key("after_free", write.afterFree);
}

void keys(const auto& key, A<heap::BlockUse> auto& use) {
    key("site", use.site);
    key("address", use.address);
    key("size", use.size);
    key("red_zone", use.redZone);
    key("freed", use.freed);
}

void keys(const auto& key, A<HeapReport> auto& report) {
    key("partly_filled_blocks", report.partlyFilledBlocks);
    key("stray_writes", report.strayWrites);
    key("source_files", report.sourceFiles);
    key("block_uses", report.blockUses);
}

void keys(const auto& key, A<TestResult> auto& test) {
    key("outcome", test.outcome);
    key("message", test.message);
    key("at", test.at);
}

/// Without the searches' own records: steps, deviations, sites and raw stacks.
void keys(const auto& key, A<Run> auto& run) {
    key("number", run.number);
    HowMade<std::remove_reference_t<decltype(run)>> made{run};
    key("conditions", made);
    key("process_id", run.processId);
    key("outcome", run.outcome);
    key("seconds", run.seconds);
    key("standard_output", run.standardOutput);
    key("standard_error", run.standardError);
    key("captures", run.captures);
    key("omissions", run.omissions);
    key("warnings", run.warnings);
    std::vector<std::string> sentences;
    std::ranges::transform(run.notes, std::back_inserter(sentences),
                           [](const Message& note) { return sentenceOf(note); });
    noteKeys(key, std::move(sentences), run.notes);
    key("written_files", run.writtenFiles);
    key("written_text", run.writtenText);
    key("libraries", run.libraries);
    key("facts", run.facts);
    key("obeys_cpu_level", run.obeysCpuLevel);
    key("canaries", run.canaries);
    key("read_standard_input", run.readStandardInput);
    key("heap", run.heap);
    key("tests", run.tests);
}

void keys(const auto& key, A<BlockEvent> auto& event) {
    key("at", event.at);
    key("source", event.source);
    key("op", event.op);
    key("python_stack", event.pythonStack);
    key("native_stack", event.nativeStack);
}

void keys(const auto& key, A<Culprit> auto& culprit) {
    key("at", culprit.at);
    key("source", culprit.source);
    key("op", culprit.op);
    key("fault_in", culprit.faultIn);
    key("hint", culprit.hint);
    key("process", culprit.process);
}

void keys(const auto& key, A<TrailStep> auto& step) {
    key("name", step.name);
    key("at", step.at);
    key("backward", step.backward);
    key("bad_elements", step.badElements);
    key("module", step.module);
    key("call", step.call);
}

void keys(const auto& key, A<Trail> auto& trail) {
    key("by_operator", trail.byOperator);
    key("to", trail.to);
    key("steps", trail.steps);
}

void keys(const auto& key, A<StepLabel> auto& label) {
    key("kind", label.kind);
    key("name", label.name);
    key("at", label.at);
    key("library", label.library);
    key("module", label.module);
    key("phase", label.phase);
    key("gradient_of", label.gradientOf);
    key("process", label.process);
}

void keys(const auto& key, A<StepValues> auto& values) {
    key("step", values.step);
    key("value", values.value);
    key("reference", values.reference);
}

void keys(const auto& key, A<Timeline> auto& timeline) {
    key("labels", timeline.labels);
    key("entries", timeline.entries);
    key("source", timeline.source);
    key("kept", timeline.kept);
    key("watched_run", timeline.watchedRun);
    key("reference_run", timeline.referenceRun);
    key("ends_in_crash", timeline.endsInCrash);
    key("ends_early", timeline.endsEarly);
    key("is_cut", timeline.isCut);
}

void keys(const auto& key, A<Origin> auto& origin) {
    key("cause", origin.cause);
    key("allocated", origin.allocated);
    key("bytes", origin.bytes);
    key("offset", origin.offset);
    key("freed", origin.freed);
    key("touched", origin.touched);
    key("culprit", origin.culprit);
    key("explanation", origin.explanation);
    key("trail", origin.trail);
    key("source", origin.source);
    key("timeline", origin.timeline);
    key("stage", origin.stage);
}

void keys(const auto& key, A<Contrast> auto& contrast) {
    key("reference", contrast.reference);
    key("varied", contrast.varied);
}

void keys(const auto& key, A<Finding> auto& finding) {
    key("cause", finding.cause);
    key("elements", finding.elements);
    key("reshaped", finding.reshaped);
    key("missing", finding.missing);
    key("rounding", finding.rounding);
    key("example", finding.example);
    key("origin", finding.origin);
}

void keys(const auto& key, A<RunFinding> auto& finding) {
    key("cause", finding.cause);
    bool inWrittenFile = finding.in == RunFinding::In::WrittenFile;
    RunFinding::In in = inWrittenFile ? RunFinding::In::Text : finding.in;
    key("in", in);
    key("in_written_file", inWrittenFile);
    if constexpr (isLoading<decltype(finding)>)
        finding.in = inWrittenFile ? RunFinding::In::WrittenFile : in;
    key("rounding", finding.rounding);
    key("reference_text", finding.referenceText);
    key("varied_text", finding.variedText);
    key("example", finding.example);
    key("origin", finding.origin);
    key("test", finding.test);
}

void keys(const auto& key, A<CaptureReport> auto& report) {
    key("capture", report.capture);
    key("findings", report.findings);
    key("noted", report.noted);
    key("natural_runs_differing", report.naturalRunsDiffering);
}

void keys(const auto& key, A<GarbageSource> auto& source) {
    key("kind", source.kind);
    key("text", source.text);
    key("allocated_at", source.allocatedAt);
    key("freed_at", source.freedAt);
}

void keys(const auto& key, A<TracedElements> auto& traced) {
    key("source", traced.source);
    key("elements", traced.elements);
}

void keys(const auto& key, A<Definedness> auto& definedness) {
    key("undefined", definedness.undefined);
    key("within_fills", definedness.withinFills);
    key("bits", definedness.bits);
    key("sources", definedness.sources);
    key("sampled", definedness.sampled);
}

void keys(const auto& key, A<MemcheckError> auto& error) {
    key("kind", error.kind);
    key("text", error.text);
    key("stack", error.stack);
    key("source", error.source);
    key("captures", error.captures);
}

void keys(const auto& key, A<MemcheckEvidence> auto& evidence) {
    key("state", evidence.state);
    messageKeys(key, "obstacle", inWords(evidence.obstacle), "obstacle_message", evidence.obstacle);
    key("valgrind_version", evidence.valgrindVersion);
    key("hidden_cpu_features", evidence.hiddenCpuFeatures);
    key("captures", evidence.captures);
    key("errors", evidence.errors);
    key("filtered_errors", evidence.filteredErrors);
    key("other_processes", evidence.otherProcesses);
    key("seconds", evidence.seconds);
}

void keys(const auto& key, A<KeptPrint> auto& print) {
    key("capture", print.capture);
    key("run", print.run);
    key("printer", print.printer);
    key("version", print.version);
    key("text", print.text);
    key("error", print.error);
    if constexpr (isLoading<decltype(print)>) // The format has no other mark of that.
        print.printerMissing = print.error.starts_with(KeptPrint::missingPrefix);
}

void keys(const auto& key, A<SeedSweep> auto& sweep) {
    key("tried", sweep.tried);
    key("failing", sweep.failing);
}

void keys(const auto& key, A<Scenario> auto& scenario) {
    key("name", scenario.name);
    key("path", scenario.path);
    key("arguments", scenario.arguments);
    key("title", scenario.title);
    key("link", scenario.link);
    key("variant", scenario.variant);
    key("notes", scenario.notes);
    key("needs", scenario.needs);
    key("is_module", scenario.isModule);
}

void keys(const auto& key, A<Environment> auto& environment) {
    key("python", environment.python);
    key("python_version", environment.pythonVersion);
    key("python_choice", environment.pythonChoice);
    key("libraries", environment.libraries);
    key("preimported", environment.preimported);
    key("cpu_features", environment.cpuFeatures);
    key("facts", environment.facts);
}

/// Without the runs, which findings refer to and so are a table, as origins and captures are.
void keys(const auto& key, A<Case> auto& found) {
    key("scenario", found.scenario);
    key("environment", found.environment);
    key("verdict", found.verdict);
    messageKeys(key, "reason", sentenceOf(found.reason), "reason_message", found.reason);
    key("details", found.details);
    key("tested", found.tested);
    key("complete", found.complete);
    key("reports", found.captures);
    key("findings", found.findings);
    noteKeys(key, noteSentences(found), found.notes);
    key("non_finite", found.nonFinite);
    key("non_finite_origin", found.nonFiniteOrigin);
    key("crash", found.crash);
    key("crash_timeline", found.crashTimeline);
    key("doubts", found.doubts);
    key("ledger", found.ledger);
    key("memcheck", found.memcheck);
    key("runs_set_aside", found.runsSetAside);
    key("seconds", found.seconds);
    key("sources", found.sources);
    key("prints", found.prints);
    key("seed_sweep", found.seedSweep);
    std::optional<Tolerance> tolerance = found.files ? found.files->tolerance : std::nullopt;
    key("tolerance", tolerance);
    if constexpr (isLoading<decltype(found)>)
        if (found.files)
            found.files->tolerance = tolerance;
    key("options", found.options);
}

} // namespace sleuth::manifest

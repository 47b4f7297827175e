#pragma once

// The words of every message. Codes stand in JSON and in case files, so they keep their names and their arguments,
// while the words may change. docs/reference/json.md lists them.

#include "core/model/message.h"

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <stdexcept>

namespace sleuth {
namespace catalogue {

struct Wording {
    std::string_view code;
    /// Holds each argument once, as {0} to {9}.
    std::string_view terminal;
    /// Only where the terminal's words name a flag or a command.
    std::string_view window;
};

/// Words around another message, which is their first argument.
inline constexpr auto frames = std::to_array<Wording>({
    {"then", "{0}; {1}"},
    {"also", "{0}; also, {1}"},
    {"without-it", "{0}; without it, {1}"},
    {"memory-cleared-but", "no memory fault was found, but {0}"},
    {"no-difference-but", "no difference was found, but {0}"},
    {"non-finite-from", "{0}, from {1}"},
    {"in-baseline", "in the baseline, {0}"},
});

inline constexpr auto clauses = std::to_array<Wording>({
    // Findings.
    {"capture-varies", "in {0}, {1}"},
    {"run-varies", "{0}"},
    {"wrong-answer", "in {0}, {1}: {2}"},
    {"non-finite-seed", "NaN or inf under seed {0}"},
    {"non-finite-seeds", "NaN or inf in {0} of {1} seeds ({2})"},
    {"non-finite", "{0} NaN or inf in {1}"},
    {"garbage-in-capture", "{0} garbage from {1}, which memcheck sees and the fills cannot reach"},
    {"garbage-in-text", "the printed text holds garbage from {0}, which memcheck sees and the fills cannot reach"},
    {"look-at", "look at {0}"},
    {"replay-seed", "`--seed {0}` replays it", "under Options, `seed {0}` replays it"},
    {"tests-diverge", "{0} of {1} tests diverge"},

    // The absence of findings.
    {"stable", "{0} stayed the same while {1} were varied in {2} runs"},
    {"only-repeatable", "that means repeatable, not correct"},
    {"memory-cleared", "no memory fault was found"},
    {"device-not-varied", "the memory of the {0} device was not varied"},
    {"device-partly-varied", "on the {0} device only `empty` tensors were filled, so an operator's unwritten output, "
                             "an access out of bounds or a use after free may go unseen"},
    {"was-not-varied", "{0} could not be varied"},
    {"was-not-compared", "`{0}` could not be compared"},
    {"answer-matches", "`{0}` matches its expected answer"},
    {"answers-match", "{0} captures match their expected answers"},

    // Why nothing ran.
    {"cannot-run", "{0}"},
    {"nothing-ran", "nothing was run"},
    {"no-such-scenario", "there is no file `{0}`, and `tensorsleuth list` has no scenario of that name",
     "there is no file `{0}`, and no built-in scenario of that name"},
    {"no-interpreter", "no Python interpreter was found; name one with --python",
     "no Python interpreter was found; choose one under Python in the toolbar"},
    {"no-such-operator", "no operator matches `{0}`; --list names them",
     "no operator matches `{0}`; try a wider pattern, such as `*norm*`"},
    {"misnamed-operator", "no operator matches `{0}`; did you mean `{1}`?"},
    {"bad-tolerance", "--{0} takes a number from 0 up, and goes with --expected",
     "under Options, {0} takes a number from 0 up"},
    {"print-needs-tolerance",
     "{0} cannot be the expected answer: a print rounds its numbers, so say with --atol or --rtol how far off they "
     "may be",
     "{0} cannot be the expected answer: a print rounds its numbers, so say under Options how far off they may be"},

    // Doubts.
    {"run-failed", "{0}"},
    {"timed-out", "{0}; if it needs longer, raise --timeout",
     "{0}; if it needs longer, raise the timeout under Options"},
    {"out-of-memory", "{0}; try a smaller input, or --jobs 1",
     "{0}; try a smaller input, or one run at once under Options"},
    {"module-missing", "{0}; install it for {1}, or name another interpreter with --python",
     "{0}; install it for {1}, or choose another under Python in the toolbar"},
    {"own-calls-unserved",
     "tensorsleuth may be why: code that makes its own system calls cannot write files or see those that your script "
     "wrote, unless Linux is 5.19 or newer and allows seccomp"},
    {"own-call-failed", "tensorsleuth may be why: code that makes its own system calls cannot enter a folder or start "
                        "a program that your script made"},
    {"pipe-refused", "tensorsleuth may be why: a run cannot write to a named pipe that it did not make"},
    {"port-unreachable", "tensorsleuth may be why: programs outside a run cannot reach the port that it listens on"},
    {"waits-for-input", "your script waits for standard input, which its runs do not get; have it read a file instead"},
    {"canary-unread", "the memory checks could not be verified, because the poisoned run {0}"},
    {"other-allocator",
     "memory was not tested: a fresh block from {0} did not hold our fill, so another allocator is in use"},
    {"result-omitted", "`{0}` was not tested: {1}"},
    {"no-result", "nothing was captured or printed; print or save a result, or pass it to `tensorsleuth.probe`"},
    {"only-timings", "no tensor was captured, and every printed number is a timing"},
    {"test-fails", "what follows a failure is untested, and in the baseline {0}`{1}` {2}"},
    {"test-not-reached", "`{0}` did not run under these conditions: {1}"},
    {"all-tests-skipped", "every test was skipped"},
    {"natural-runs-unexplained", "natural runs differ from each other, and no factor that was varied explains it"},
    {"stopped", "the search was stopped before every factor was tested"},
    {"budget-spent", "the budget of {0} s was spent before the search had ended"},
    {"difference-not-examined",
     "the run with {0} differed from the baseline in {1}, and the search ended before it could tell why"},
    {"stray-write-not-examined", "a run wrote outside a block, and the search ended before it could confirm that"},
    {"non-finite-not-examined", "the baseline shows a NaN or inf, and the search ended before it could trace that"},
    {"kind-of-memory-open", "the search ended before it could rule out that the memory is freed, or outside a block"},
    {"still-testing", "the other factors are still being tested"},
    {"no-run-ended", "no run came to an end"},
    {"cpu-has-no-lower-level", "instruction sets were not varied: that needs an x86 CPU with AVX"},
    {"compiled-not-judged", "compiled and eager results differ, and that could not be judged: {0}"},
    {"cpu-level-ignored", "instruction sets were not varied: this torch ignores ATEN_CPU_CAPABILITY"},
    {"seeds-ended-early",
     "under {0} of {1} seeds ({2}) the run ended early, so a NaN may have gone unseen: the first {3}"},
    {"seeds-print-nan", "every seed prints `{0}`; if that is a number, print the tensor that it comes from"},
    {"seeds-change-nothing",
     "every seed gave the same run, so the seeds tested nothing: a script's own seeding wins, so take it out"},
    {"answer-not-checked", "no run has `{0}`, so its expected answer was not checked"},
    {"answer-unmatched", "the expected answer `{0}` matches no capture; {1}"},
    {"more-answers-not-checked", "{0} more expected answers were not checked"},
    {"saved-doubt", "{0}"},

    // Memcheck.
    {"memcheck-not-run", "memcheck did not run: {0}"},
    {"memcheck-incomplete", "memcheck is incomplete: {0}"},
    {"valgrind-timed-out", "under Valgrind the run {0}; raise --timeout",
     "under Valgrind the run {0}; raise the timeout under Options"},
    {"under-valgrind", "under Valgrind, {0}"},
    {"valgrind-complains", "{0} ({1})"},
    {"when-confirming", "when its sources were to be confirmed, {0}"},
    {"undefined-untested", "{0} undefined for memcheck, from memory that the fills are not known to have reached"},
    {"undefined-no-effect", "{0} undefined for memcheck, with no effect seen on values: unwritten heap memory flows "
                            "in, but no fill changed them{1}"},
    {"error-untested", "memcheck reports {0}, on {1}, and the fills have not tested its effect"},
    {"error-no-effect", "memcheck reports {0}, with no effect seen on values{1}"},

    // Comparisons of files.
    {"values-differ", "in `{0}`, {1}"},
    {"tensor-missing", "`{0}` is in {1} and not in {2}"},
    {"shapes-differ", "`{0}` is {1}, and {2}"},
    {"structures-differ", "the structure of `{0}` differs: {1}, {2}"},
    {"tensors-differ", "{0} of {1} tensors differ"},
    {"same-bits", "{0} the same bits in {1}"},
    {"within-tolerance", "{0} in {1} within rtol {2} and atol {3}{4}"},
    {"same-digits", "{0} in {1} as far as the printed digits go; that does not prove equal bits"},
    {"partly-compared", "`{0}` was not compared in full: {1}"},
    {"tensor-unread", "`{0}` in {1} was not compared: {2}"},
    {"file-unread",
     "`{0}` was not compared: it cannot be read as tensors, and is not known to be the same in every folder"},
    {"more-not-compared", "{0} more tensors or files were not compared in full"},
    {"stopped-reading", "the comparison was stopped while the files were being read"},
    {"stopped-comparing", "the comparison was stopped after {0} of {1} tensors"},
});

/// These stand alone, and are shown as they are written.
inline constexpr auto sentences = std::to_array<Wording>({
    {"quote"},

    // Captures.
    {"sparse-malformed", "The sparse tensor `{0}` is malformed: {1}."},
    {"reaches-no-result", "{0} on {1}, but that reaches no result."},
    {"rounding-magnified", "What begins as rounding ends far off in {0}. Later steps can magnify it so."},
    {"on-device", "Memory on a device is not varied, so {0} may hold garbage unseen."},
    {"fill-may-be-neighbours", "The {0} device has no red zones. If an operator reads out of bounds into an `empty` "
                               "tensor, that tensor's line is named, though it is innocent."},
    {"kernels-round", "Given equal inputs, {0} from run to run, as where a kernel adds with atomics. That begins as "
                      "rounding, and accounts for all that differs."},
    {"kernel-far-off",
     "Given equal inputs, {0} at {1} differs{2} from run to run on the {3} device. That is no rounding."},
    {"captures-folded", "Captures past the limit, and integers of over 64 bits, are compared only as a whole, in {0}."},
    {"captures-omitted", "{0} could not be tested: {1}."},
    {"no-answer-in-case", "{0} gives no expected answer for `{1}`{2}: it has findings there itself."},

    // Runs.
    {"tests-always-fail", "{0} failed in every run: no factor is to blame, and none is ruled out."},
    {"tests-skipped", "Skipped or expected to fail, and so not cleared: {0}."},
    {"tests-not-cleared", "Not tested under every condition, and so not cleared: {0}."},
    {"files-discarded", "Each run wrote its own copy of {0}, since discarded. Your files are untouched."},
    {"input-empty", "Your script reads standard input, which is empty in every run."},
    {"run-killed",
     "A run was killed, perhaps for lack of memory, and was not when repeated alone. Later runs went one at a time."},
    {"python-warned", "With {0}, Python also warned: {1}"},
    {"block-partly-filled", "Only the first {0} GiB of a block are poisoned, and one was larger."},
    {"far-read", "Memory {0} is read{1}. No result changed with it, but such a read can crash a plain run."},
    {"moats-ran-out", "There were too many tensors, or too large ones, to give each a moat. For the rest, an index "
                      "far out of bounds may go unseen or get another cause."},
    {"moats-unavailable", "Tensors got no moats, because the address space is limited, as by `ulimit -v`. An index far "
                          "out of bounds may go unseen or get another cause."},
    {"moats-overrun", "A run touched more than {0} pages far outside its tensors, and was ended as a crash."},
    {"timings", "Timings and timestamps follow the clock, as in `{0}`. That is no finding."},
    {"text-masked",
     "Process ids, names of workers, addresses and times from a clock that cannot be pinned are masked, as in `{0}`."},
    {"natural-runs-agree", "All {0} natural runs agree."},
    {"natural-runs-differ", "{0} of {1} natural runs {2} from the first."},
    {"only-fresh-processes", "Forked runs behaved unlike fresh ones, so only fresh processes count."},
    {"lines-reordered", "The order of the printed lines follows {0}."},
    {"numpy-kernels-not-varied",
     "Instruction sets were varied for torch and the BLAS libraries, but not for a NumPy before 1.20."},
    {"operator-far-off", "Given equal inputs, {0} at {1} differs{2} with {3}. That is no rounding."},

    // Compiled code.
    {"compiled-draws-otherwise", "Compiled code draws random numbers, and may draw others than eager does. That is no "
                                 "fault. The rest of each graph was held against eager without them."},
    {"compiled-partly-checked", "Some compiled code was not held against eager call by call: {0}."},
    {"miscompiled-unseen", "Compiled code goes wrong, though no result shows it. {0}"},
    {"eager-run-failed", "Compiled code was not held against eager: without compilation, the run {0}."},
    {"eager-ends-otherwise", "Without compilation your script ends in another way, though no compiled call was found "
                             "to be further off than rounding."},
    {"eager-prints-otherwise", "Without compilation your script prints other text, and the same tensors."},
    {"watched-without-compilation", "torch.compile was switched off in the runs that followed each operator, since "
                                    "compiled code hides them."},

    // Seeds.
    {"seeds-finite", "{0} NaN or inf{1}."},
    {"printed-inf-meant", "Every seed prints an inf, as in `{0}`, which is taken as meant."},
    {"captured-inf-meant", "`{0}` holds inf under every seed, in elements where it is taken as meant."},

    // Origins.
    {"origins-cut", "Only the first {0} origins of `{1}` were looked for."},
    {"following-changes-run", "No origin was looked for: your script behaves differently when its lines are followed."},
    {"no-line-is-enough", "No origin of `{0}` was confirmed: no one line is enough to change the result."},
    {"no-step-parts", "No line was confirmed for `{0}`: with every step watched, {1}."},
    {"timeline-stopped",
     "The verdict is whole. The runs for its timeline were stopped, so that may end early or lack values."},
    {"timeline-not-detailed", "The verdict is whole, but its timeline may end early or lack values: {}."},
    {"timeline-cut", "A timeline holds about a million steps, and this run has more. The later ones were not watched."},
    {"non-finite-meant", "{0} NaN or inf. No computation was seen to put it there, so it is taken as meant."},
    {"non-finite-untraced", "{0} NaN or inf, which could not be traced. That takes a Python script that runs the same "
                            "with its steps watched."},
    {"non-finite-maker-unseen", "No line of your script was caught making the first NaN or inf."},
    {"non-finite-has-several-makers", "No one line is blamed for the NaN or inf. What flows toward the result, and may "
                                      "be masked out on the way, comes from {0}."},

    // Built-in scenarios.
    {"torch-build-unknown", "This torch did not say how it was built, so the bug may be unable to show."},
    {"bug-cannot-show", "The bug cannot show here: {0}."},
    {"bug-shows-elsewhere", "It shows with conda-forge's torch 1.11 (chosen {0}) on a CPU with AVX-512. The scenario "
                            "recreated-blocked-kernel shows its mechanism anywhere."},
    {"by-interpreter", "with --python", "under Python in the toolbar"},

    // Saved cases, files and exports.
    {"saved-verdict", "The saved case was {0}, on {1}."},
    {"ran-as-today", "`{0}` was run as it is today, which may not be as it was."},
    {"ran-kept-source", "The source that the case kept was run, since {0} is gone or has changed{1}."},
    {"no-prints-kept", "No prints were kept: {0}."},
    {"about-file", "{0}: {1}"},
    {"same-file", "{0} and {1} are the same file."},
    {"paired-alone", "`{0}` is the only array in its file, so it was compared with `{1}`."},
    {"values-unpaired", "Not compared, since only one file has such a value beside its tensors: `{0}`{1}."},
    {"paired-by-position", "The labels differ, so prints were paired by position: {0}."},
    {"compared-by-digits",
     "Prints and tables are compared as far as their digits go; smaller differences do not show."},
    {"compared-as-bytes", "`{0}` is {1}, which is compared as bytes."},
    {"private-garbage",
     "It holds raw garbage from natural runs, in {0}. That is whatever the process had in memory before, and may be "
     "private. --no-natural leaves those runs out.",
     "It holds raw garbage from natural runs, in {0}. That is whatever the process had in memory before, and may be "
     "private."},
});

/// The entries of a ledger.
inline constexpr auto phrases = std::to_array<Wording>({
    {"compared-captures", "{0}"},
    {"compared-in-processes", "{0}, from {1} processes in all"},
    {"compared-tests", "the outcome of {0}"},
    {"compared-text", "{0} of text"},
    {"compared-files", "{0}"},
    {"suite-text", "what the tests print and write"},
    {"omitted", "{0} ({1})"},
    {"unsteady-timings", "timings, which differ between equal runs"},
    {"warnings", "Python's warnings"},
    {"factor-memory", "heap memory"},
    {"device-memory", "the memory of the {0} device"},
    {"device-empty-tensors", "`empty` tensors on the {0} device"},
    {"device-other-memory", "operators' own outputs, memory around tensors and freed memory on the {0} device"},
    {"factor-seeds", "seeds"},
    {"factor-threads", "the number of native threads"},
    {"factor-scheduling", "the scheduling of the script's own threads and workers"},
    {"factor-clock", "the clock"},
    {"clock-pin-dropped", "the clock, because the script fails when it is pinned"},
    {"factor", "{0}"},
    {"runs-left", "what about {0} more runs would have tried"},
    {"factor-hash-seed", "the hash seed"},
    {"factor-addresses", "the addresses of objects"},
    {"factor-cpu", "instruction sets"},
    {"factor-cpu-on-request", "instruction sets (--cpu-features)", "instruction sets (see Options)"},
    {"pool-threads", "the threads of {0}"},
    {"pool-memory", "the memory that {0} keeps in its own pool"},
});

inline constexpr std::array<std::span<const Wording>, 4> all{frames, clauses, sentences, phrases};

[[nodiscard]] constexpr std::optional<Wording> findIn(std::span<const Wording> wordings, std::string_view code) {
    for (const Wording& wording : wordings)
        if (wording.code == code)
            return wording;
    return std::nullopt;
}

/// Nothing for a code that this release does not know.
[[nodiscard]] constexpr std::optional<Wording> find(std::string_view code) {
    for (const auto wordings : all)
        if (const auto wording = findIn(wordings, code))
            return wording;
    return std::nullopt;
}

/// Compiles only from a literal that is in the catalogue, and takes that many arguments.
template <std::size_t ArgumentCount>
struct Code {
    consteval Code(const char* literal) : name(literal) { // NOLINT(google-explicit-constructor)
        const Wording wording = find(name).value();
        std::size_t gaps = 0;
        for (const char character : wording.terminal)
            gaps += character == '{' ? 1 : 0;
        if (gaps != ArgumentCount)
            throw std::logic_error("this code takes another number of arguments");
    }

    std::string_view name;
};

template <typename Argument>
[[nodiscard]] Message argumentOf(const Argument& argument) {
    if constexpr (std::same_as<Argument, Message>)
        return argument;
    else if constexpr (std::integral<Argument>)
        return quote(std::to_string(argument));
    else
        return quote(std::string(argument));
}

} // namespace catalogue

/// Each argument is a text, a whole number or another message.
template <typename... Arguments>
[[nodiscard]] Message say(catalogue::Code<sizeof...(Arguments)> code, const Arguments&... arguments) {
    return {std::string(code.name), {catalogue::argumentOf(arguments)...}};
}

} // namespace sleuth

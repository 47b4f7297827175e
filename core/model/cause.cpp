#include "core/model/cause.h"

#include "core/model/conditions.h"

#include <algorithm>

namespace sleuth {
namespace {

std::string fillName(Level level) {
    return describe(static_cast<Fill>(level));
}

constexpr std::string_view sameWhateverMemoryHolds = "The same result whatever that memory holds.";
constexpr std::string_view memoryIsNoRounding =
    "Inputs, seeds, thread count and kernels were the same. The result follows memory that the program has no right to "
    "read, and rounding does not.";

/// The colours are Okabe and Ito's and some of Tol's, which stay apart under the common kinds of colour blindness.
constexpr std::array<CauseWords, allCauses.size()> causeRows{{
    {Cause::Uninitialized, "uninitialized", 'U', 0xc85200, "memory that was never written",
     "Look for an `empty` tensor that is only partly filled, or an operator that skips part of its result.",
     sameWhateverMemoryHolds, memoryIsNoRounding, "new memory filled with {}", fillName},
    {Cause::OutOfBounds, "out-of-bounds", 'O', 0xe69f00, "memory outside an allocated block",
     "Check the indices, strides and sizes that go into it.", sameWhateverMemoryHolds, memoryIsNoRounding,
     "memory around tensors filled with {}", fillName},
    {Cause::UseAfterFree, "use-after-free", 'F', 0xcc79a7, "memory that was already freed",
     "Look for a view that outlives its storage, and copy it while the storage is alive.", sameWhateverMemoryHolds,
     memoryIsNoRounding, "freed memory filled with {}", fillName},
    {Cause::NonFinite, "non-finite", 'N', 0x882255, "the seed, and some seeds give NaN or inf",
     "Replay a failing seed, and guard the operator that makes the first NaN or inf.",
     "Finite results under every seed.", "The result holds NaN or inf, and is not merely inexact."},
    {Cause::Wrong, "wrong", 'W', 0x332288, "",
     "Every run gives this answer, so look at the computation, or at the expected answer.", "The expected answer.",
     "It misses the expected answer by more than the tolerance, or has another shape."},
    {Cause::Compiled, "compiled", 'X', 0x994455, "whether the code is compiled",
     "Keep that part out of compilation, as with `torch.compiler.disable`, and report it.",
     "The same result with and without compilation, up to rounding.",
     "On equal inputs, the compiled result is much further from the one in float64 than eager's rounding takes it.",
     "compilation {}", [](Level level) -> std::string { return level == 0 ? "on" : "off"; }, 0, false, "compilation"},
    {Cause::Unexplained, "unexplained", '?', 0xf0e442, "something that was not pinned",
     "Identical runs differ: look for a process id, the machine's state, or a native library's own threads. "
     "Memcheck shows garbage that no fill reaches."},
    {Cause::Threads, "threads", 'T', 0x0072b2, "the number of threads",
     "Run with one thread, or with deterministic algorithms, to get one answer.",
     "The same result on any number of threads, up to rounding.",
     "Another order of summing would repeat exactly for each thread count, and begin small. This effect was not shown "
     "to do both.",
     "{} threads", nullptr, 1},
    {Cause::Scheduling, "scheduling", 'S', 0x117733, "how its threads or workers are scheduled",
     "Look for state that they share, such as a global generator or a counter, and for results that are taken in the "
     "order of finishing.",
     "The same result however threads and workers are scheduled, up to rounding.",
     "Another order of summing would begin small. This effect was not shown to.", "threads delayed, pattern {}"},
    {Cause::CpuFeatures, "cpu-features", 'C', 0x44aa99, "the CPU's instruction set",
     "A kernel for one instruction set gives another answer. Set ATEN_CPU_CAPABILITY to avoid it.",
     "The same result with any instruction set, up to rounding.",
     "Another kernel's rounding would begin small. This effect was not shown to.", "held to {}",
     [](Level level) -> std::string {
         return std::array{"native", "avx2", "sse4"}.at(level);
     }},
    {Cause::HashSeed, "hash-seed", 'H', 0x009e73, "Python's hash seed",
     "Sort a set of strings before you iterate over it, and keep `hash()` out of results.",
     "The same result under any hash seed.", "That is not ruled out: another order of a set can round differently.",
     "hash seed {}"},
    {Cause::ListingOrder, "listing-order", 'L', 0x999933, "the order in which a folder is listed",
     "Sort the names that `listdir`, `scandir`, `glob` or `walk` gives: their order differs between file systems.",
     "The same result in whatever order a folder is listed.",
     "That is not ruled out: another order of files can round differently.", "folders listed {}",
     [](Level level) -> std::string {
         return std::array{"sorted", "reversed", "shuffled"}[std::min(level, 2U)];
     },
     0, true, "the order of listed files"},
    {Cause::Addresses, "addresses", 'A', 0x661100, "where Python's objects lie in memory",
     "A set of tensors, modules or other objects is in the order of their addresses. Use a list or a dict, and keep "
     "`id()` out of results.",
     "The same result wherever objects lie in memory.",
     "That is not ruled out: another order of a set can round differently.", "object layout {}"},
    {Cause::Clock, "clock", 'K', 0x6699cc, "the clock",
     "Give generators a fixed seed, and end loops after a number of steps rather than after a time.",
     "The same result whenever it runs, and however fast.", "It follows the clock, which no rounding does.", "{} clock",
     [](Level level) -> std::string {
         return std::array{"pinned", "earlier", "faster", "nudged", "real"}.at(level);
     }},
    {Cause::Differs, "differs", 'D', 0xaa4499, "", "To learn why, investigate the script that made these tensors."},
    {Cause::Rng, "rng", 'R', 0x56b4e9, "random numbers that your script does not seed",
     "Seed every generator that your script uses, if the result should repeat.",
     "Results may differ where nothing is seeded.", "It follows the seed, which no rounding does.", "seed {}"},
}};

static_assert(std::ranges::equal(causeRows, allCauses, {}, &CauseWords::cause));

} // namespace

const CauseWords& wordsFor(Cause cause) {
    return causeRows.at(static_cast<std::size_t>(cause));
}

} // namespace sleuth

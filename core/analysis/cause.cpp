#include "core/analysis/cause.h"

namespace sleuth {

const CauseWords& wordsFor(Cause cause) {
    static constexpr std::array<CauseWords, allCauses.size()> words{{
        {"uninitialized", 'U', "memory that was never written",
         "Look for an `empty` tensor that is only partly filled, or an operator that skips part of its result."},
        {"out-of-bounds", 'O', "memory outside an allocated block",
         "Check the indices, strides and sizes that go into it."},
        {"use-after-free", 'F', "memory that was already freed",
         "Look for a view that outlives its storage, and copy it while the storage is alive."},
        {"non-finite", 'N', "the seed, and some seeds give NaN or inf",
         "Replay a failing seed with `--seed`, and guard the operator that makes the first NaN or inf."},
        {"wrong", 'W', "", "Every run gives this answer, so look at the computation, or at the expected answer."},
        {"unexplained", '?', "something that was not pinned",
         "Identical runs differ: look for the clock, a process id, an address, or the scenario's own threads."},
        {"threads", 'T', "the number of threads",
         "Run with one thread, or with deterministic algorithms, to get one answer."},
        {"cpu-features", 'C', "the CPU's instruction set",
         "A kernel for one instruction set gives another answer. Set ATEN_CPU_CAPABILITY to avoid it."},
        {"hash-seed", 'H', "Python's hash seed",
         "Sort a set of strings before you iterate over it, and keep `hash()` out of results."},
        {"differs", 'D', "", "To learn why, run the script that made these tensors with `tensorsleuth run`."},
        {"rng", 'R', "random numbers that the scenario does not seed",
         "Seed every generator that it uses if the result should repeat."},
    }};
    return words.at(static_cast<std::size_t>(cause));
}

} // namespace sleuth

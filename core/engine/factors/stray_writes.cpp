#include "core/engine/factors/stray_writes.h"

namespace sleuth {
namespace {

/// A stray byte that equals the fill goes unseen, so there must be at least three fills.
std::vector<StrayWriteEvidence> seenTwiceIn(const std::vector<RunPtr>& runs) {
    std::vector<StrayWriteEvidence> confirmed;
    std::map<std::pair<std::uint64_t, bool>, StrayWriteEvidence> seen;
    std::set<std::pair<std::uint64_t, bool>> reported;
    for (const RunPtr& run : runs) {
        for (const heap::StrayWrite& write : run->heap.strayWrites) {
            const std::pair kind{write.block.size, write.afterFree};
            const StrayWriteEvidence here{write, run, write.afterFree ? Cause::UseAfterFree : Cause::OutOfBounds};
            const StrayWriteEvidence& first = seen.try_emplace(kind, here).first->second;
            if (first.seenIn != run && reported.insert(kind).second)
                confirmed.push_back(write.offset < first.write.offset ? here : first);
        }
    }
    return confirmed;
}

/// The kind of garbage without which the write does not happen, as when it serves as the index.
std::optional<Cause> provokerOf(Experiment& experiment, const RunPtr& plain, const StrayWriteEvidence& stray) {
    if (findLike(stray.write, *plain))
        return std::nullopt;
    // Only a moat shows a write without a fill of its own.
    const Fill fill = stray.seenIn->conditions.fillOf(stray.cause);
    const Conditions calm =
        wholeHeap(Fill::Zero, stray.seenIn->conditions).with(stray.cause, stray.write.inMoat ? Fill::Zero : fill);
    if (!stray.write.inMoat && findLike(stray.write, *experiment.once(calm)))
        return std::nullopt;
    for (const Cause cause : memoryCauses)
        if (calm.fillOf(cause) == Fill::Zero && findLike(stray.write, *experiment.once(calm.with(cause, fill))))
            return cause;
    return std::nullopt;
}

} // namespace

std::vector<StrayWriteEvidence> confirmStrayWrites(Experiment& experiment, const RunPtr& plain,
                                                   const std::vector<RunPtr>& poisoned) {
    std::vector<StrayWriteEvidence> confirmed;
    for (StrayWriteEvidence& stray : seenTwiceIn(poisoned)) {
        const std::optional<Cause> provoker = provokerOf(experiment, plain, stray);
        stray.cause = provoker.value_or(stray.cause);
        stray.isProvoked = provoker.has_value();
        confirmed.push_back(std::move(stray));
    }
    return confirmed;
}

} // namespace sleuth

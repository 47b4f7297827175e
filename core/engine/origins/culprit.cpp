#include "core/engine/origins/culprit.h"

#include "core/engine/origins/blame.h"
#include "core/guest/heap/plan.h"

#include <unistd.h>

#include <filesystem>
#include <numeric>
#include <utility>

namespace sleuth {
namespace {

using heap::Moment;
using Fence = heap::Selection::Fence;

constexpr std::size_t mostOutputCallsTried = 4;
constexpr std::size_t mostReadersTried = 8;

/// The call that was handed the block and left it unwritten: clearing its output first cures some element.
std::optional<OutputCall> callThatSkipsItsOutput(const Suspect& block, const RunPtr& poisoned) {
    const RunDifference changes = block.changesIn(poisoned);
    std::set<SourceLine> tried;
    for (const OutputCall& call : poisoned->heap.outputCalls) {
        if (tried.size() == mostOutputCallsTried || !tried.insert(call.at).second)
            continue;
        Conditions cleared = block.conditions();
        cleared.instruments.outputWatch = {call.at};
        if (!block.changesIn(block.experiment.run(cleared)).covers(changes))
            return call;
    }
    return std::nullopt;
}

/// The offset of the first byte outside the block that matters: with zeros in all before it, the result is still the
/// same.
std::optional<std::int64_t> firstByteThatMatters(Suspect block, const RunPtr& poisoned, std::uint64_t blockBytes) {
    const auto size = static_cast<std::int64_t>(blockBytes);
    const std::int64_t pageBytes = getpagesize();
    const std::int64_t stride = std::gcd(size, std::int64_t{4});
    const auto sameFrom = [&](std::int64_t offset) {
        block.selection.redZoneFrom = offset;
        return !block.changesBetween(poisoned, block.run()).any();
    };
    if (heap::isSeeded(block.conditions().fillOf(block.cause)) && !sameFrom(INT64_MIN))
        return std::nullopt;
    // In the moat the accesses are known, one for each page, and it only remains to choose among them.
    std::vector<heap::FarAccess> accesses = poisoned->heap.farAccesses;
    std::ranges::sort(accesses, {}, &heap::FarAccess::offset);
    const auto later = std::ranges::partition_point(
        accesses, [&](const heap::FarAccess& access) { return sameFrom(access.pageOffset); });
    if (later != accesses.begin())
        if (const heap::FarAccess& last = *std::prev(later); last.offset > 0 || !sameFrom(last.pageOffset + pageBytes))
            return last.offset;
    // Most reads are near the block, so the search widens from its edge and then halves.
    const bool past = sameFrom(size);
    const std::int64_t edge = past ? size : 0;
    std::int64_t near = 0;
    std::int64_t far = 1;
    const auto at = [&](std::int64_t strides) { return edge + (past ? strides : -strides) * stride; };
    while (sameFrom(at(far)) == past) {
        if (far * stride > heap::widestRedZone)
            return std::nullopt;
        near = std::exchange(far, 4 * far);
    }
    while (far - near > 1) {
        const std::int64_t middle = std::midpoint(near, far);
        (sameFrom(at(middle)) == past ? near : far) = middle;
    }
    return at(past ? near : far);
}

std::optional<BlockEvent> firstTouch(Experiment& experiment, const Conditions& base, heap::Selection selection,
                                     Fence fence, std::int64_t offset, Symbolizer& symbolizer) {
    selection.fence = fence;
    selection.fenceOffset = offset;
    return symbolizer.eventOf(*experiment.run(wholeHeap(Fill::Zero, base).with({.selection = selection})),
                              Moment::Touched);
}

std::optional<Origin> originRecordedIn(const Run& run, Cause cause, Symbolizer& symbolizer) {
    std::optional<BlockEvent> allocated = symbolizer.eventOf(run, Moment::Allocated);
    if (!allocated || run.heap.selectedBlocks.empty())
        return std::nullopt;
    return Origin{.cause = cause,
                  .allocated = std::move(*allocated),
                  .bytes = run.heap.selectedBlocks[0].size,
                  .freed = cause == Cause::UseAfterFree ? symbolizer.eventOf(run, Moment::Freed) : std::nullopt};
}

} // namespace

std::optional<Origin> examineBlock(Suspect block, Symbolizer& symbolizer) {
    Conditions recorded = block.conditions();
    recorded.instruments.selection = block.selection;
    recorded.instruments.selection->recordsStacks = true;
    if (block.cause == Cause::Uninitialized)
        recorded.instruments.outputWatch.emplace();
    const RunPtr poisoned = block.experiment.run(recorded);
    std::optional<Origin> origin = originRecordedIn(*poisoned, block.cause, symbolizer);
    if (!origin || !block.changesIn(poisoned).any())
        return std::nullopt;

    if (block.cause == Cause::Uninitialized) {
        blameUnwritten(*origin, callThatSkipsItsOutput(block, poisoned));
    } else if (block.cause == Cause::UseAfterFree) {
        blameFreed(*origin, "read");
    } else {
        origin->offset = firstByteThatMatters(block, poisoned, origin->bytes.value_or(0));
        if (origin->offset)
            origin->touched = firstTouch(block.experiment, block.reference->conditions, block.selection,
                                         Fence::AnyAccess, *origin->offset, symbolizer);
        blameOutOfBounds(*origin, "read");
    }
    return origin;
}

std::optional<Origin> examineLine(const Suspect& line) {
    const RunPtr poisoned = line.run();
    const std::uint64_t site = line.selection.sites.first;
    const auto file = poisoned->heap.sourceFiles.find(site >> 32);
    if (file == poisoned->heap.sourceFiles.end() || !line.changesIn(poisoned).any())
        return std::nullopt;
    const SourceLine at{file->second, static_cast<int>(site & INT32_MAX)};
    Origin origin{.cause = line.cause, .allocated = {at, sourceText(at)}};
    if (line.cause == Cause::Uninitialized)
        blameUnwritten(origin, std::nullopt);
    else
        origin.explanation = "Several blocks from this line matter together, so no culprit could be singled out.";
    return origin;
}

void confirmReader(Suspect block, const Run& followed, Origin& origin) {
    if (followed.heap.sourceFiles.empty())
        return;
    std::vector<BlockEvent> candidates;
    if (origin.touched)
        candidates.push_back(*origin.touched);
    for (const TrailStep& step : origin.trail.steps)
        if (candidates.size() < mostReadersTried && std::ranges::count(candidates, step.at, &BlockEvent::at) == 0)
            candidates.push_back({step.at, sourceText(step.at), origin.trail.byOperator ? step.name : ""});
    const auto reader = std::ranges::find_if(candidates, [&](const BlockEvent& candidate) {
        for (const auto& [number, file] : followed.heap.sourceFiles) {
            if (std::filesystem::path(file).lexically_normal() == candidate.at.file) {
                block.selection.redZoneSite = number << 32 | static_cast<std::uint64_t>(candidate.at.line);
                return block.changesIn(block.run()).any();
            }
        }
        return false;
    });
    origin.touched = reader == candidates.end() ? std::nullopt : std::optional(*reader);
    origin.culprit.reset();
    blameOutOfBounds(origin, "read");
}

void examineStrayWrites(Experiment& experiment) {
    Symbolizer symbolizer;
    for (StrayWriteEvidence& stray : experiment.evidence.strayWrites) {
        if (stray.isProvoked)
            continue;
        // A block's key includes its site, so the write must be seen again with sites followed.
        Conditions followed = stray.seenIn->conditions;
        heap::Selection& selection = followed.instruments.selection.emplace();
        const RunPtr everything = experiment.run(followed);
        const heap::StrayWrite* write = findLike(stray.write, *everything);
        if (!write)
            continue;
        selection = {.sites = {write->block.site, write->block.site},
                     .keys = {write->block.key, write->block.key},
                     .recordsStacks = true};
        const RunPtr alone = experiment.run(followed);
        auto origin = originRecordedIn(*alone, stray.cause, symbolizer);
        if (!origin || !findLike(stray.write, *alone))
            continue;
        if (write->afterFree) {
            blameFreed(*origin, "written");
        } else {
            origin->offset = write->offset;
            origin->touched = firstTouch(experiment, followed, selection, Fence::Writes, write->offset, symbolizer);
            blameOutOfBounds(*origin, "written");
        }
        stray.origin = std::make_shared<const Origin>(std::move(*origin));
    }
}

} // namespace sleuth

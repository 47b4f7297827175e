#include "core/engine/origins/site.h"

#include "core/engine/origins/culprit.h"
#include "core/engine/origins/trail.h"

namespace sleuth {
namespace {

std::vector<std::uint64_t> keysIn(const Run& run) {
    std::set<std::uint64_t> keys;
    for (const heap::SeenBlock& block : run.heap.selectedBlocks)
        keys.insert(block.key);
    return {keys.begin(), keys.end()};
}

/// Narrows the suspect to one block. False if none is enough alone, as far as halving can tell.
bool isolateBlock(Suspect& suspect, const RunPtr& wholeSite) {
    heap::Interval& range = suspect.selection.keys;
    std::vector<std::uint64_t> keys = keysIn(*wholeSite);
    // The keys listed may be only the first ones, so a range that was inferred is run before it is believed.
    for (bool listIsOfRange = true; !keys.empty();) {
        if (keys.size() == 1 && listIsOfRange) {
            range = {keys[0], keys[0]};
            return true;
        }
        const heap::Interval whole = range;
        if (keys.size() > 1) {
            const bool mixed = keys.front() < heap::firstPlainKey && keys.back() >= heap::firstPlainKey;
            range.last = (mixed ? heap::firstPlainKey : keys[keys.size() / 2]) - 1;
        }
        const RunPtr poisoned = suspect.run();
        listIsOfRange = suspect.changesIn(poisoned).any();
        if (listIsOfRange) {
            keys = keysIn(*poisoned);
        } else if (range == whole) {
            break;
        } else {
            range = {range.last + 1, whole.last};
            std::erase_if(keys, [&](std::uint64_t key) { return !range.contains(key); });
        }
    }
    range = {};
    return false;
}

/// Narrows the suspect to one block, and confirms it.
std::optional<Origin> examineOneBlock(Suspect& block, const RunPtr& wholeSite, Symbolizer& symbolizer) {
    // The line's first tensor is the usual one, and trying it saves the halving.
    const auto& blocks = wholeSite->heap.selectedBlocks;
    const auto holdsTensor = [](const heap::SeenBlock& seen) { return seen.key < heap::firstPlainKey; };
    if (const auto first = std::ranges::find_if(blocks, holdsTensor);
        first != blocks.end() && block.cause == Cause::Uninitialized) {
        block.selection.keys = {first->key, first->key};
        if (std::optional<Origin> origin = examineBlock(block, symbolizer))
            return origin;
        block.selection.keys = {};
    }
    return isolateBlock(block, wholeSite) ? examineBlock(block, symbolizer) : std::nullopt;
}

/// A result that lies in the block, or else a variable.
void nameSource(const Suspect& block, const RunPtr& wholeSite, Origin& origin) {
    const RunDifference changes = block.experiment.compare({block.reference, wholeSite});
    const Capture* source = nullptr;
    for (const Capture& capture : wholeSite->captures)
        if (capture.block == block.selection.keys.first && changes.captures.contains(capture.name) &&
            (!source || (source->role == Role::Leftover && capture.role != Role::Leftover)))
            source = &capture;
    if (!source)
        return;
    origin.source = source->name;
    if (origin.culprit)
        origin.culprit->process = processOf(*source);
}

Subjects withoutLeftovers(Subjects subjects, const Run& run) {
    std::erase_if(subjects, [&](const Subject& subject) {
        const Capture* capture = run.find(subject.captureName);
        return subject.kind == Subject::Kind::Capture && capture && capture->role == Role::Leftover;
    });
    return subjects;
}

} // namespace

Subjects resultsAmong(const Subjects& subjects, const Run& run) {
    const auto isLeftover = [](const Capture& capture) { return capture.role == Role::Leftover; };
    return std::ranges::all_of(run.captures, isLeftover) ? subjects : withoutLeftovers(subjects, run);
}

Subjects resultsFirst(const Subjects& subjects, const Run& run) {
    const Subjects results = withoutLeftovers(subjects, run);
    return results.empty() ? subjects : results;
}

std::optional<Origin> examineSite(const Suspect& line, const RunPtr& wholeSite, Symbolizer& symbolizer) {
    Suspect block = line;
    std::optional<Origin> origin = examineOneBlock(block, wholeSite, symbolizer);
    if (!origin)
        origin = examineLine(line);
    if (!origin)
        return std::nullopt;
    followTrail(line.experiment, line.reference->conditions.with({.selection = heap::Selection{}, .cut = line.cut}),
                line.conditions(), line.subjects, *origin);
    if (line.cause == Cause::Uninitialized && origin->bytes)
        nameSource(block, wholeSite, *origin);
    if (line.cause == Cause::OutOfBounds && origin->bytes)
        confirmReader(block, *wholeSite, *origin);
    return origin;
}

std::size_t addOrigin(Evidence& evidence, Origin origin) {
    const auto culpritLine = [](const Origin& any) { return any.culprit ? any.culprit->at : SourceLine{}; };
    const auto known = std::ranges::find_if(evidence.origins, [&](const OriginEvidence& each) {
        return origin.allocated.at.known() && each.origin->cause == origin.cause &&
               each.origin->allocated.at == origin.allocated.at && culpritLine(*each.origin) == culpritLine(origin);
    });
    const auto place = static_cast<std::size_t>(known - evidence.origins.begin());
    if (place == evidence.origins.size())
        evidence.origins.push_back({std::make_shared<const Origin>(std::move(origin))});
    return place;
}

} // namespace sleuth

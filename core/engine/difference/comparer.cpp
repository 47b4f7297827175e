#include "core/engine/difference/comparer.h"

#include "core/engine/difference/rounding.h"

#include <algorithm>
#include <utility>

namespace sleuth {
namespace {

bool differIn(Cause cause, const Contrast& contrast) {
    return contrast.reference->conditions.selectedLevel(cause) != contrast.varied->conditions.selectedLevel(cause);
}

/// A compiler logs, and we do not see all that compiled code formats or prints.
bool differInCompilation(const Contrast& contrast) {
    return differIn(Cause::Compiled, contrast) || contrast.reference->conditions.instruments.compileCheck !=
                                                      contrast.varied->conditions.instruments.compileCheck;
}

bool mayReorderLines(const Contrast& contrast) {
    return std::ranges::any_of(allCauses,
                               [&](Cause cause) { return wordsFor(cause).reordersLines && differIn(cause, contrast); });
}

void subtract(CaptureChanges& changes, const CaptureChanges& known) {
    for (const auto& [name, part] : known) {
        const auto found = changes.find(name);
        if (found == changes.end())
            continue;
        CaptureChange& change = found->second;
        change.elements = change.elements - part.elements;
        change.missing &= !part.missing;
        if (part.reshaped || (!change.any() && !change.missing))
            changes.erase(found);
    }
}

bool hasDuration(const Words& words) {
    for (std::size_t index = 0; index < words.size(); ++index)
        if (durationAt(words, index))
            return true;
    return false;
}

} // namespace

void Comparer::learnFrom(const RunPtr& repeat) {
    repeats_.push_back(repeat);
    noisyPairs_.emplace_back(Contrast{baseline_, repeat}, std::nullopt);
    learnFromTwins({baseline_, repeat});
    deriveNoise();
}

void Comparer::learnFromTwins(const Contrast& twins) {
    if (!twins.reference->outcome.sameAs(twins.varied->outcome) || std::ranges::count(twins_, twins) > 0)
        return;
    const RunDifference strictly = compareLeaving(twins, Leave::Nothing);
    if (!strictly.any())
        return;
    twins_.push_back(twins);
    teach(progress_, twins,
          {.takesWords = [](std::string_view, std::string_view) { return false; },
           .takesLines = [](const Words& words, bool) { return hasDuration(words); }});
    RunDifference inAnyOrder;
    compareStreams(twins, {.masks = {&progress_, &shownTimings_.text()}, .anyOrder = true}, inAnyOrder);
    orderVaries_ |= inAnyOrder.isReordered;
    const RunDifference leniently = compareLeaving(twins, Leave::Timings);
    timingsVary_ |= !shownTimings_.empty() && !leniently.covers(strictly);
}

void Comparer::learnTimings(const RunPtr& run, Timings::Sign sign) {
    const Contrast contrast{baseline_, run};
    timings_.learn(contrast, captureChanges(contrast), sign);
    if (sign != Timings::Sign::Jump)
        return;
    hasSeenAJump_ = true;
    shownTimings_.learn(contrast, captureChanges(contrast), sign);
    for (const Contrast& twins : std::exchange(twins_, {}))
        learnFromTwins(twins);
    deriveNoise();
}

void Comparer::addNoise(const Contrast& contrast, const Subjects& subjects) {
    noisyPairs_.emplace_back(contrast, subjects);
    deriveNoise();
}

void Comparer::deriveNoise() {
    noise_ = {};
    noisyText_ = roundedText_ = {};
    whollyNoisy_ = farOff_ = {};
    std::optional<CaptureChanges> first;
    for (const auto& [contrast, subjects] : noisyPairs_) {
        RunDifference difference = compareWithNoise(contrast);
        if (subjects)
            difference.keepOnly(*subjects);
        noise_.include(difference);
        if (!first)
            first = difference.captures;
        for (const auto& [name, noise] : noise_.captures) {
            const auto isAllOfIt = [&name = name, &noise = noise](const CaptureChanges& some) {
                return some.contains(name) && some.at(name).elements == noise.elements;
            };
            if (noise.reshaped || (noise.any() && (subjects || !isAllOfIt(*first) || !isAllOfIt(difference.captures))))
                whollyNoisy_.insert(name);
        }
        for (const auto& [name, change] : difference.captures)
            if (change.missing ||
                !isWithinRounding(contrast.reference->find(name)->value, contrast.varied->find(name)->value, 0))
                farOff_.insert(name);
        if (!difference.text || difference.outcome)
            continue;
        const auto rounds = [](std::string_view one, std::string_view other) {
            return isWithinRounding(one, other, 1);
        };
        teach(roundedText_, contrast, {rounds, [](const Words&, bool) { return false; }, false});
        teach(noisyText_, contrast, {std::not_fn(rounds), [](const Words&, bool) { return true; }, false});
    }
}

const CaptureChanges& Comparer::captureChanges(const Contrast& contrast) const {
    const std::pair key{contrast.reference->number, contrast.varied->number};
    auto found = cache_.find(key);
    if (found == cache_.end())
        found = cache_
                    .emplace(key, compareCaptures(*contrast.reference, *contrast.varied,
                                                  baseline_->uses.contains(Cause::Scheduling)))
                    .first;
    return found->second;
}

/// Garbage or a random number that is divided by a duration is no timing. So timings are compared where memory or the
/// seed is varied, and nothing that could make the clock tick otherwise.
bool Comparer::timingsMayDiffer(const Contrast& contrast) const {
    const Conditions& ours = contrast.reference->conditions;
    const Conditions& theirs = contrast.varied->conditions;
    return timingsVary_ || (ours.fills() == theirs.fills() && ours.seed() == theirs.seed()) ||
           ours.process != theirs.process || ours.clockLevel() != ClockLevel::Pinned ||
           differIn(Cause::Clock, contrast) || differIn(Cause::Scheduling, contrast);
}

void Comparer::compareStreams(const Contrast& contrast, TextRules rules, RunDifference& difference) const {
    // A suite's text is pytest's account of the tests, and of how long they took.
    if (!baseline_->tests.empty())
        return;
    const bool isCut = wasCutShort(*contrast.reference, *contrast.varied);
    const bool allInAnyOrder = rules.anyOrder || linesChangePlaces();
    // A real duration changes under another clock too, by chance. Only a jump tells it from a pinned one.
    rules.pinnedTimings = &(hasSeenAJump_ ? shownTimings_ : timings_).text();
    rules.cutShort = isCut || difference.outcome;
    rules.threadCounts = differIn(Cause::Threads, contrast);
    for (const Stream stream : allStreams) {
        // A run that ended elsewhere has other last words, and left its files half written.
        if (difference.text || (rules.cutShort && stream == Stream::Files))
            return;
        if (stream == Stream::Error && differInCompilation(contrast))
            continue;
        std::string_view varied = textOf(*contrast.varied, stream);
        if (isCut) // Perhaps within a line.
            varied = varied.substr(0, varied.rfind('\n') + 1);
        rules.anyOrder = allInAnyOrder || (stream < Stream::Files && mayReorderLines(contrast));
        TextDifference text =
            compareText({*contrast.reference, textOf(*contrast.reference, stream)}, {*contrast.varied, varied}, rules);
        difference.text = std::move(text.change);
        difference.isInWrittenFile = difference.text && stream == Stream::Files;
        difference.isReordered |= text.isReordered;
        if (difference.maskedLine.empty())
            difference.maskedLine = std::move(text.maskedLine);
    }
}

RunDifference Comparer::compareLeaving(const Contrast& contrast, Leave leave) const {
    RunDifference difference{captureChanges(contrast)};
    difference.outcome = !wasCutShort(*contrast.reference, *contrast.varied) &&
                         !contrast.reference->outcome.sameAs(contrast.varied->outcome);
    difference.tests = compareTests(*contrast.reference, *contrast.varied);
    if (differInCompilation(contrast) && !difference.outcome)
        std::erase_if(difference.captures, [](const auto& entry) { return entry.second.missing; });
    TextRules rules{.masks = {&progress_}};
    const auto leaveOut = [&](const Timings& timings) {
        subtract(difference.captures, timings.captures());
        rules.masks.push_back(&timings.text());
    };
    if (leave != Leave::Nothing && timingsMayDiffer(contrast))
        leaveOut(shownTimings_);
    else
        rules.comparesRedraws = !hasNoisyText() && !linesChangePlaces();
    if (differIn(Cause::Clock, contrast) || differInCompilation(contrast))
        leaveOut(timings_);
    if (leave == Leave::TimingsAndNoise) {
        rules.masks.push_back(&noisyText_);
        rules.rounded = &roundedText_;
    }
    compareStreams(contrast, rules, difference);
    if (leave == Leave::TimingsAndNoise)
        dropNoise(contrast, difference);
    return difference;
}

void Comparer::dropNoise(const Contrast& contrast, RunDifference& difference) const {
    difference.outcome &= !noise_.outcome;
    std::erase_if(difference.tests, [this](const std::string& test) { return noise_.tests.contains(test); });
    CaptureChanges known;
    for (const auto& [name, noise] : noise_.captures) {
        const auto change = difference.captures.find(name);
        if (change == difference.captures.end())
            continue;
        known[name] = noise;
        known[name].reshaped = whollyNoisy_.contains(name);
        if (farOff_.contains(name) || change->second.missing)
            continue;
        const TensorValue& ours = contrast.reference->find(name)->value;
        const double tolerance = roundingMargin * relativeTolerance(ours.dtype()) * magnitudes(ours).largest;
        const ValueDifference far = compareWithin(ours, contrast.varied->find(name)->value, {.absolute = tolerance});
        known[name] = {{change->second.elements - far.elements}};
    }
    subtract(difference.captures, known);
}

RunDifference Comparer::compareWithNoise(const Contrast& contrast) const {
    return compareLeaving(contrast, Leave::Timings);
}

RunDifference Comparer::compare(const Contrast& contrast) const {
    return compareLeaving(contrast, Leave::TimingsAndNoise);
}

} // namespace sleuth

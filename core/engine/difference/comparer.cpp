#include "core/engine/difference/comparer.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t filesStream = 2;
constexpr std::size_t messageStream = 3;

std::string_view textOf(const Run& run, std::size_t stream) {
    if (stream == messageStream)
        return run.outcome.kind == Outcome::Kind::TimedOut ? std::string_view() : run.outcome.message;
    if (stream == filesStream)
        return run.writtenText;
    return stream == 0 ? run.standardOutput : run.standardError;
}

bool mayReorderLines(const Contrast& contrast) {
    return std::ranges::any_of(allCauses, [&](Cause cause) {
        return wordsFor(cause).reordersLines &&
               contrast.reference->conditions.levels[cause] != contrast.varied->conditions.levels[cause];
    });
}

bool wasCutShort(const Run& reference, const Run& varied) {
    return varied.conditions.instruments.cut && !reference.conditions.instruments.cut && varied.outcome.finished();
}

std::map<std::string, CaptureChange> compareCaptures(const Run& reference, const Run& varied) {
    const bool sameEnd = reference.outcome.sameAs(varied.outcome);
    std::map<std::string, CaptureChange> changes;
    // That a run which ended elsewhere left other variables says nothing new.
    const auto noteMissing = [&](const Capture& capture) {
        if (sameEnd || !capture.takenAtEnd())
            changes[capture.name].missing = true;
    };
    for (const Capture& ours : reference.captures) {
        const Capture* theirs = varied.find(ours.name);
        if (!theirs && wasCutShort(reference, varied))
            continue;
        if (!theirs || theirs->takenAtEnd() != ours.takenAtEnd()) {
            noteMissing(ours);
        } else if (!ours.repeatsEarlier || !theirs->repeatsEarlier) {
            if (ValueDifference difference = compareBits(ours.value, theirs->value); difference.any())
                changes[ours.name] = {std::move(difference), false, !sameEnd && ours.takenAtEnd()};
        }
    }
    for (const Capture& theirs : varied.captures)
        if (!reference.find(theirs.name))
            noteMissing(theirs);
    return changes;
}

std::set<std::string> compareTests(const Run& reference, const Run& varied) {
    std::set<std::string> changed;
    for (const auto& [name, ours] : reference.tests) {
        const auto theirs = varied.tests.find(name);
        if (theirs != varied.tests.end() && (theirs->second.outcome != ours.outcome || theirs->second.at != ours.at))
            changed.insert(name);
    }
    return changed;
}

} // namespace

Subject subjectOf(const RunFinding& finding) {
    if (finding.in == RunFinding::In::Test)
        return {Subject::Kind::Test, finding.test};
    return {finding.isInText() ? Subject::Kind::Text : Subject::Kind::Outcome};
}

Subjects RunDifference::subjects() const {
    Subjects all;
    for (const auto& [name, change] : captures)
        all.insert({Subject::Kind::Capture, name});
    if (text)
        all.insert({Subject::Kind::Text});
    if (outcome)
        all.insert({Subject::Kind::Outcome});
    for (const std::string& test : tests)
        all.insert({Subject::Kind::Test, test});
    return all;
}

bool RunDifference::covers(const RunDifference& other) const {
    return std::ranges::includes(subjects(), other.subjects()) &&
           std::ranges::all_of(other.captures, [&](const auto& entry) {
               const CaptureChange& ours = captures.at(entry.first);
               return ours.reshaped || ours.missing || (entry.second.elements - ours.elements).empty();
           });
}

bool RunDifference::coversEachElement(const RunDifference& other) const {
    return !outcome && covers(other) && std::ranges::all_of(other.captures, [&](const auto& entry) {
        return (entry.second.elements - captures.at(entry.first).elements).empty();
    });
}

void RunDifference::include(const RunDifference& other) {
    for (const auto& [name, theirs] : other.captures) {
        CaptureChange& ours = captures[name];
        ours.elements = ours.elements | theirs.elements;
        ours.reshaped |= theirs.reshaped;
        ours.missing |= theirs.missing;
    }
    if (!text)
        text = other.text;
    outcome |= other.outcome;
    tests.insert(other.tests.begin(), other.tests.end());
}

void RunDifference::keepOnly(const Subjects& subjects) {
    std::erase_if(captures, [&](const auto& entry) {
        return !subjects.contains({Subject::Kind::Capture, entry.first});
    });
    if (!subjects.contains({Subject::Kind::Text}))
        text.reset();
    outcome &= subjects.contains({Subject::Kind::Outcome});
    std::erase_if(tests, [&](const std::string& test) { return !subjects.contains({Subject::Kind::Test, test}); });
}

void Comparer::learnFrom(const RunPtr& repeat) {
    if (repeat->conditions.instruments.jumpingClock != 0) {
        retimed_.push_back(repeat);
    } else {
        repeats_.push_back(repeat);
        const auto& changes = captureChanges({baseline_, repeat});
        noise_.include(
            {changes, std::nullopt, !baseline_->outcome.sameAs(repeat->outcome), compareTests(*baseline_, *repeat)});
        const auto& first = captureChanges({baseline_, repeats_[0]});
        for (const auto& [name, noise] : noise_.captures) {
            const auto isAllOfIt = [&name = name, &noise = noise](const auto& some) {
                return some.contains(name) && some.at(name).elements == noise.elements;
            };
            if (noise.reshaped || (noise.any() && !(isAllOfIt(first) && isAllOfIt(changes))))
                whollyNoisy_.insert(name);
        }
    }
    for (std::size_t stream = 0; comparesText() && stream < masks_.size(); ++stream) {
        const auto textsOf = [&](const std::vector<RunPtr>& runs) {
            std::vector<std::string_view> texts;
            for (const RunPtr& run : runs)
                if (run->outcome.sameAs(baseline_->outcome))
                    texts.push_back(textOf(*run, stream));
            return texts;
        };
        masks_[stream] = TextMask(textOf(*baseline_, stream), textsOf(repeats_), textsOf(retimed_));
    }
}

const std::map<std::string, CaptureChange>& Comparer::captureChanges(const Contrast& contrast) const {
    const std::pair key{contrast.reference->number, contrast.varied->number};
    auto found = cache_.find(key);
    if (found == cache_.end())
        found = cache_.emplace(key, compareCaptures(*contrast.reference, *contrast.varied)).first;
    return found->second;
}

RunDifference Comparer::compareWithNoise(const Contrast& contrast) const {
    RunDifference difference{captureChanges(contrast)};
    const bool isCut = wasCutShort(*contrast.reference, *contrast.varied);
    difference.outcome = !isCut && !contrast.reference->outcome.sameAs(contrast.varied->outcome);
    difference.tests = compareTests(*contrast.reference, *contrast.varied);
    if (!comparesText())
        return difference;
    const TextMask::Leniency leniency{difference.outcome || isCut, contrast.reference->conditions.threads() !=
                                                                       contrast.varied->conditions.threads()};
    // A run that ended elsewhere has other last words, and left its files half written.
    const std::size_t streams = leniency.cutShort ? filesStream : masks_.size();
    for (std::size_t stream = 0; stream < streams && !difference.text; ++stream) {
        std::string_view varied = textOf(*contrast.varied, stream);
        if (isCut) // Perhaps within a line.
            varied = varied.substr(0, varied.rfind('\n') + 1);
        if (stream < filesStream && mayReorderLines(contrast) &&
            haveSameLines(textOf(*contrast.reference, stream), varied))
            continue;
        difference.text = masks_[stream].compare(textOf(*contrast.reference, stream), varied, leniency);
        if (difference.text)
            difference.text->inWrittenFile = stream == filesStream;
    }
    return difference;
}

RunDifference Comparer::compare(const Contrast& contrast) const {
    RunDifference difference = compareWithNoise(contrast);
    difference.outcome &= !noise_.outcome;
    std::erase_if(difference.tests, [this](const std::string& test) { return noise_.tests.contains(test); });
    for (const auto& [name, noise] : noise_.captures) {
        const auto found = difference.captures.find(name);
        if (found == difference.captures.end())
            continue;
        CaptureChange& change = found->second;
        change.elements = change.elements - noise.elements;
        change.missing &= !noise.missing;
        if (whollyNoisy_.contains(name) || (!change.any() && !change.missing))
            difference.captures.erase(found);
    }
    return difference;
}

std::optional<std::string> Comparer::maskedLine() const {
    for (const TextMask& mask : masks_)
        if (mask.example())
            return mask.example();
    return std::nullopt;
}

bool Comparer::masksPossibleResult() const {
    bool someCompared = false;
    for (std::size_t stream = 0; stream < messageStream; ++stream) {
        const TextMask::Numbers numbers = masks_[stream].numbersIn(textOf(*baseline_, stream));
        // Standard error is where libraries put their own rates and timings.
        if (numbers.unexplainedMasked && stream == 0)
            return true;
        someCompared |= numbers.someCompared;
    }
    return maskedLine() && !someCompared;
}

} // namespace sleuth

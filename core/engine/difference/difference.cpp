#include "core/engine/difference/difference.h"

#include <algorithm>

namespace sleuth {
namespace {

/// Drops the changes whose value the other run has at another turn, and pairs the rest anew.
void pairInAnyOrder(const Run& reference, const Run& varied, CaptureChanges& changes) {
    std::map<std::string_view, std::vector<const Capture*>> changedByName;
    for (const Capture& capture : reference.captures)
        if (const auto change = changes.find(capture.name); change != changes.end() && !change->second.missing)
            changedByName[nameWithoutTurn(capture.name)].push_back(&capture);
    for (auto& [name, ours] : changedByName) {
        if (ours.size() < 2)
            continue;
        std::vector<const Capture*> theirs(ours.size());
        std::ranges::transform(ours, theirs.begin(),
                               [&](const Capture* capture) { return varied.find(capture->name); });
        std::erase_if(ours, [&](const Capture* capture) {
            const auto twin = std::ranges::find(theirs, capture->value, &Capture::value);
            if (twin == theirs.end())
                return false;
            theirs.erase(twin);
            changes.erase(capture->name);
            return true;
        });
        for (std::size_t index = 0; index < ours.size(); ++index)
            if (theirs[index]->name != ours[index]->name)
                changes[ours[index]->name] = {compareBits(ours[index]->value, theirs[index]->value)};
    }
}

} // namespace

std::string_view textOf(const Run& run, Stream stream) {
    if (stream == Stream::LastWords)
        return run.outcome.kind == Outcome::Kind::TimedOut ? std::string_view() : run.outcome.message;
    if (stream == Stream::Files)
        return run.writtenText;
    return stream == Stream::Output ? run.standardOutput : run.standardError;
}

void teach(TextMask& mask, const Contrast& contrast, const TextMask::Lesson& lesson) {
    for (const Stream stream : allStreams)
        mask.learn(textOf(*contrast.reference, stream), textOf(*contrast.varied, stream), lesson);
}

bool wasCutShort(const Run& reference, const Run& varied) {
    return varied.conditions.instruments.cut && !reference.conditions.instruments.cut && varied.outcome.finished();
}

CaptureChanges compareCaptures(const Run& reference, const Run& varied, bool anyOrder) {
    const bool sameEnd = reference.outcome.sameAs(varied.outcome);
    CaptureChanges changes;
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
    if (anyOrder)
        pairInAnyOrder(reference, varied, changes);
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
        std::tie(text, isInWrittenFile) = std::tie(other.text, other.isInWrittenFile);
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

} // namespace sleuth

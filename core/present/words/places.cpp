#include "core/present/words/places.h"

#include "core/present/words/line_links.h"
#include "core/present/words/short_names.h"

#include <algorithm>

namespace sleuth {
namespace {

/// A limit stops a script wherever it happens to be.
bool isDoingOfItsLine(const Outcome& outcome) {
    return outcome.kind != Outcome::Kind::TimedOut && outcome.kind != Outcome::Kind::Flooded;
}

std::string endingTag(const Run& run) {
    const Outcome& outcome = run.outcome;
    const std::string what = outcome.kind == Outcome::Kind::Raised    ? "raises " + outcome.what
                             : outcome.kind == Outcome::Kind::Crashed ? "crashes with " + outcome.what
                             : isDoingOfItsLine(outcome)              ? "ends the script"
                                                                      : "is where the script was stopped";
    return what + " in run " + std::to_string(run.number);
}

} // namespace

std::vector<Place> placesOf(const Origin* origin, const Capture* capture, const Run* run) {
    std::vector<Place> places;
    const auto add = [&](const SourceLine& at, const std::string& tag, bool guilty = false) {
        const auto same = std::ranges::find(places, at, &Place::at);
        if (same != places.end())
            same->tag += "; " + tag;
        else if (at.known())
            places.push_back({at, tag, guilty});
    };
    if (origin) {
        if (const auto& culprit = origin->culprit)
            add(culprit->at, culprit->op.empty() ? "the culprit" : "the culprit (" + culprit->op + ")", true);
        if (origin->touched)
            add(origin->touched->at, "touches the memory");
        if (origin->freed)
            add(origin->freed->at, "frees the memory");
        if (isMemoryCause(origin->cause))
            add(origin->allocated.at, "allocates the memory");
    }
    if (run && !run->outcome.finished())
        add(run->outcome.at, endingTag(*run));
    if (capture && !capture->takenAtEnd()) {
        const Role role = capture->role;
        add(capture->at, (role == Role::Printed ? "prints "
                          : role == Role::Saved ? "saves "
                                                : "probes ") +
                             shortName(capture->name));
    }
    return places;
}

std::vector<Place> placesToMark(const Case& found, const Origin* origin, const CaptureReport* report, const Run* run) {
    if (const auto obstacle = obstacleOf(found))
        return {{obstacle->at, obstacle->complaint, true}};
    const bool failed = run && !run->outcome.finished();
    const bool isBystander = failed && report && report->findings.empty() && report->noted.empty();
    std::vector<Place> places = placesOf(origin, report && !isBystander ? &report->capture : nullptr, run);
    // Where only a varied run fails, its line may be the victim of an earlier one.
    const bool failsByItself = failed && isDoingOfItsLine(run->outcome) && !found.runs.empty() &&
                               found.runs.front()->outcome.sameAs(run->outcome);
    if (failsByItself && std::ranges::none_of(places, &Place::guilty))
        for (Place& place : places)
            place.guilty = place.at == run->outcome.at;
    std::ranges::stable_sort(places, std::greater(), &Place::guilty);
    return places;
}

void leadWithStep(std::vector<Place>& places, const SourceLine& at) {
    if (const auto same = std::ranges::find(places, at, &Place::at); same != places.end()) {
        same->tag += "; this step";
        std::rotate(places.begin(), same, std::next(same));
    } else if (at.known()) {
        places.insert(places.begin(), {at, "this step"});
    }
}

} // namespace sleuth

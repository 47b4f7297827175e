#include "core/present/words/places.h"

#include "core/present/words/short_names.h"

#include <algorithm>

namespace sleuth {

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
        add(run->outcome.at, "ends run " + std::to_string(run->number));
    if (capture && !capture->takenAtEnd()) {
        const Role role = capture->role;
        add(capture->at, (role == Role::Printed ? "prints "
                          : role == Role::Saved ? "saves "
                                                : "probes ") +
                             shortName(capture->name));
    }
    return places;
}

} // namespace sleuth

#include "core/view/places.h"

namespace sleuth {

std::vector<Place> placesOf(const CaptureReport* report, const Finding* /*finding*/, const Run* run) {
    std::vector<Place> places;
    if (run && !run->outcome.finished())
        places.push_back({run->outcome.at, "run " + std::to_string(run->number) + " ended here"});
    if (report && !report->capture.takenAtEnd()) {
        const Role role = report->capture.role;
        places.push_back({report->capture.at, role == Role::Printed ? "printed"
                                              : role == Role::Saved ? "saved"
                                                                    : "probed"});
    }
    std::erase_if(places, [](const Place& place) { return !place.at.known(); });
    return places;
}

} // namespace sleuth

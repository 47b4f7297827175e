#include "core/hunt/view/marks.h"

#include <algorithm>

namespace sleuth {
namespace {

HuntMarkLook lookOfCause(Cause cause) {
    const ShadeLook look = lookOf(shadeOf(cause), {});
    return {look.fill, 1, look.glyph, look.name};
}

} // namespace

HuntMark markOf(const Hit& hit) {
    if (hit.kind != Hit::Kind::Memory)
        return hit.kind == Hit::Kind::Crash ? HuntMark::Crash : HuntMark::Hang;
    if (hit.cause == Cause::UseAfterFree)
        return HuntMark::UseAfterFree;
    return hit.cause == Cause::OutOfBounds ? HuntMark::OutOfBounds : HuntMark::Uninitialized;
}

HuntMark markOf(const Hunt& hunt, const Cell& cell) {
    switch (cell.state()) {
    case Cell::State::Pending:
        return HuntMark::Pending;
    case Cell::State::Quiet:
        return HuntMark::Quiet;
    case Cell::State::Untested:
        return HuntMark::Untested;
    case Cell::State::NoSamples:
        return HuntMark::NoSamples;
    case Cell::State::Doubtful:
    case Cell::State::Hit:
        break;
    }
    const std::vector<const Hit*> hits = hitsOf(hunt, cell);
    return hits.empty() ? HuntMark::Doubtful : markOf(*hits.front());
}

std::vector<const Hit*> hitsOf(const Hunt& hunt, const Cell& cell) {
    std::vector<const Hit*> hits;
    for (const Hit& hit : hunt.hits)
        if (cell.hits.contains(hit.name))
            hits.push_back(&hit);
    std::ranges::stable_sort(hits, std::greater(), [](const Hit* hit) { return markOf(*hit); });
    return hits;
}

HuntMarkLook lookOf(HuntMark mark) {
    switch (mark) {
    case HuntMark::NoCell:
        break;
    case HuntMark::NoSamples:
        return {std::nullopt, 0.2, "∅", "no samples"};
    case HuntMark::Quiet:
        return {0x0072b2, 0.3, "=", "quiet"};
    case HuntMark::Pending:
        return {std::nullopt, 0.06, "·", "pending"};
    case HuntMark::Untested:
        return {std::nullopt, 0.5, "!", "untested"};
    case HuntMark::Doubtful:
        return {lookOfCause(Cause::Unexplained).colour, 1, "?", "doubtful"};
    case HuntMark::Hang:
        return {0x7b3fb5, 1, "H", "hang"};
    case HuntMark::Crash:
        return {0xab1f2c, 1, "X", "crash"};
    case HuntMark::UseAfterFree:
        return lookOfCause(Cause::UseAfterFree);
    case HuntMark::OutOfBounds:
        return lookOfCause(Cause::OutOfBounds);
    case HuntMark::Uninitialized:
        return lookOfCause(Cause::Uninitialized);
    }
    return {std::nullopt, 0, "", "dtype not supported"};
}

} // namespace sleuth

#include "core/lessons/grade.h"

#include "core/tensor/compare.h"
#include "core/tensor/default_tolerance.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

using Kind = Grade::Kind;

std::optional<Grade> findingLeft(const Case& found) {
    for (const CaptureReport& report : found.captures)
        for (const Finding& finding : report.findings)
            if (!finding.rounding)
                return Grade{Kind::StillVaries,
                             fmt::format("In `{}`, {}.", report.capture.name, describe(finding, report.capture)),
                             report.capture.name,
                             finding.elements.empty() ? std::nullopt : std::optional(finding.elements.first())};
    for (const RunFinding& finding : found.findings)
        if (!finding.rounding)
            return Grade{Kind::StillVaries, describe(finding) + "."};
    return std::nullopt;
}

std::optional<Grade> differenceFrom(const Capture& right, const Run& baseline) {
    const Capture* given = baseline.find(right.name);
    // Garbage in a leftover variable is no finding, so one of the same name would pass untested.
    if (!given || given->role == Role::Leftover)
        return Grade{Kind::Wrong, fmt::format("The script no longer gives `{}` as a result. Put that line back: a "
                                              "fault does not go away when nobody looks.",
                                              right.name)};
    const ValueDifference difference =
        compareWithin(right.value, given->value, defaultTolerance(right.value.dtype(), right.value.dtype()));
    if (difference.reshaped)
        return Grade{Kind::Wrong,
                     fmt::format("`{}` has the shape {}, and should have {}.", right.name,
                                 shapeText(given->value.shape), shapeText(right.value.shape)),
                     right.name};
    if (difference.elements.empty())
        return std::nullopt;
    const std::uint64_t first = difference.elements.first();
    const std::uint64_t count = difference.elements.count();
    return Grade{Kind::Wrong,
                 fmt::format("`{}{}` is {} every time, and should be {}.{}", right.name,
                             right.value.shape.empty() ? "" : indexText(right.value.shape, first),
                             ElementReader(given->value).textAt(first), ElementReader(right.value).textAt(first),
                             count > 1 ? fmt::format(" In all, {} elements are wrong.", count) : ""),
                 right.name, first};
}

std::optional<Grade> memcheckObjection(const Case& found, const Run& answer) {
    if (!found.memcheck || found.memcheck->state != MemcheckEvidence::State::Complete)
        return Grade{Kind::Unjudged, "This lesson needs Valgrind's word too, and memcheck has not finished."};
    for (const Capture& right : answer.captures)
        if (const Definedness* bits = found.memcheck->find(right.name);
            bits && right.role != Role::Leftover && !bits->undefined.empty())
            return Grade{Kind::StillVaries, fmt::format("Valgrind still finds undefined bits in `{}`.", right.name),
                         right.name, bits->undefined.first()};
    return std::nullopt;
}

} // namespace

std::string_view titleOf(Grade::Kind kind) {
    constexpr std::array titles{"Solved", "Not yet", "Repeatable, but wrong", "Not checked"};
    return titles.at(static_cast<std::size_t>(kind));
}

Grade grade(const LessonText& lesson, const Case& found, const Run& answer, Audience audience) {
    if (auto left = findingLeft(found))
        return *left;
    if (found.verdict == Verdict::Inconclusive || !found.complete || found.runs.empty())
        return {Kind::Unjudged, sentenceOf(found.reason, audience)};
    if (auto objection = lesson.needsMemcheck ? memcheckObjection(found, answer) : std::nullopt)
        return *objection;
    for (const Capture& right : answer.captures)
        if (auto wrong = right.role == Role::Leftover ? std::nullopt : differenceFrom(right, *found.runs.front()))
            return *wrong;
    return {Kind::Solved, found.verdict == Verdict::Stable
                              ? "The results are the same in every run, and they are right."
                              : "The results are right, and only rounding differs between runs."};
}

} // namespace sleuth

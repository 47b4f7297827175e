#include "core/present/terminal/origin_text.h"

#include "core/present/words/timeline_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace sleuth {
namespace {

constexpr std::size_t mostFrames = 5;
constexpr std::size_t mostTrailSteps = 10;
constexpr std::size_t longestSource = 120;
constexpr std::size_t mostTimelineRows = 5;
constexpr std::uint64_t mostTimelineColumns = 50;

/// Without its return type, parameters and template arguments, which in torch run to pages.
std::string withoutTypes(std::string_view function) {
    std::string name;
    int depth = 0;
    for (const char character : function) {
        if (depth == 0 && !name.empty() && (character == '(' || (character == '<' && name.ends_with("operator"))))
            break;
        if (character == '<' || (character == '>' && depth > 0))
            depth += character == '<' ? 1 : -1;
        else if (depth == 0 && character == ' ' && !name.ends_with("operator"))
            name.clear();
        else if (depth == 0)
            name += character;
    }
    return name;
}

std::string shortName(const StackFrame& frame) {
    std::string name = frame.function;
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(anonymous)) != std::string::npos;)
        name.erase(at, anonymous.size());
    if (!frame.module.empty())
        name = withoutTypes(name);
    return frame.line > 0 ? fmt::format("{} ({})", name, describe(SourceLine{frame.file, frame.line})) : name;
}

/// The dispatcher's frames say nothing about a fault.
bool isPlumbing(const StackFrame& frame) {
    const std::string name = shortName(frame);
    return frame.function.empty() || isWrapper(frame) ||
           (!frame.inUserCode &&
            (name.find("c10::") != std::string::npos || name.find("at::detail::") != std::string::npos ||
             name.ends_with("::redispatch") || name.starts_with("_Py") || name.starts_with("Py") ||
             name.starts_with("_start") || name.starts_with("__libc_start")));
}

class Writer {
public:
    explicit Writer(const Style& style) : style_(style) {}

    std::string text;

    void row(std::string_view label, const std::string& content) {
        text += fmt::format("  {} {}\n", style_.faint(fmt::format("{:<10}", label)), content);
    }

    void event(std::string_view label, const BlockEvent& event) {
        row(label, event.at.known() ? style_.plain(describe(event.at) + "  " + event.source.substr(0, longestSource))
                                    : "outside your script's own lines");
    }

    void stack(std::string_view label, const Stack& frames) {
        std::vector<std::string> names;
        for (const StackFrame& frame : frames)
            if (!isPlumbing(frame) && (names.empty() || names.back() != shortName(frame)))
                names.push_back(shortName(frame));
        if (names.size() > mostFrames) { // The ends say most: what allocated, and on whose behalf.
            names.erase(names.begin() + 2, names.end() - 2);
            names.insert(names.begin() + 2, "...");
        }
        for (const std::string& name : names)
            row(std::exchange(label, ""), style_.faint(name));
    }

    void trail(const Trail& trail) {
        std::string_view label = "trail";
        for (std::size_t index = 0; index < trail.steps.size(); ++index) {
            if (trail.steps.size() > mostTrailSteps && index == mostTrailSteps / 2) {
                const std::size_t skipped = trail.steps.size() - mostTrailSteps + 1;
                row("", style_.faint(fmt::format("... {} more steps", skipped)));
                index += skipped;
            }
            const TrailStep& step = trail.steps[index];
            row(std::exchange(label, ""),
                style_.plain(fmt::format(
                    "{:<28} {:>9}  {}{}", step.name, step.badElements ? fmt::format("{} bad", *step.badElements) : "",
                    step.at.known() ? describe(step.at) : "",
                    (step.module.empty() ? "" : ", " + step.module) + (step.backward ? ", backward" : ""))));
        }
    }

    void timeline(const Timeline& timeline, Cause cause) {
        const TimelineTable table = tabulate(timeline, mostTimelineColumns);
        if (!table.isTelling())
            return;
        row("timeline", style_.plain(summarizeTimeline(table, cause == Cause::NonFinite, timeline.isCut)));
        for (const TimelineTable::Row& each :
             std::span(table.rows).first(std::min(table.rows.size(), mostTimelineRows))) {
            std::string strip;
            for (const TimelineTable::Cell& cell : each.cells)
                strip += cell.marked > 0 ? wordsFor(cause).glyph : cell.steps > 0 ? '.' : ' ';
            row("", style_.plain(fmt::format(
                        "{:<28} {}", each.name,
                        table.iterations > 1 ? strip
                                             : fmt::format("{} of {} steps", each.total.marked, each.total.steps))));
        }
        if (table.rows.size() > mostTimelineRows)
            row("", style_.faint(fmt::format("... and {} more", table.rows.size() - mostTimelineRows)));
    }

    void libraryLine(const Stack& pythonStack) {
        if (const StackFrame* frame = decidingLibraryFrame(pythonStack))
            row("library",
                style_.plain(fmt::format("{}:{}, in {}", frame->file.substr(frame->file.rfind("-packages/") + 10),
                                         frame->line, frame->function)));
    }

private:
    const Style& style_;
};

} // namespace

std::string originText(const Origin& origin, const Style& style) {
    Writer writer(style);
    if (const auto& culprit = origin.culprit)
        writer.text =
            fmt::format("{} {}  {}\n", style.cause(origin.cause, "culprit"),
                        style.strong(describe(culprit->at) + (culprit->process.empty() ? "" : ", " + culprit->process)),
                        style.plain(culprit->source.substr(0, longestSource)));
    else
        writer.text = style.cause(origin.cause, "origin") + "\n";
    writer.text += "  " + style.plain(origin.explanation) + "\n";
    if (origin.culprit && !origin.culprit->hint.empty())
        writer.text += "  " + style.plain(origin.culprit->hint) + "\n";

    if (isMemoryCause(origin.cause) && (!origin.culprit || origin.culprit->at != origin.allocated.at))
        writer.event("allocated", origin.allocated);
    const BlockEvent& telling = origin.decidingEvent();
    writer.libraryLine(telling.pythonStack);
    if (std::ranges::count_if(telling.pythonStack, std::not_fn(isPlumbing)) > 1)
        writer.stack("python", telling.pythonStack);
    // Where the script asked for it by name, torch's insides are of no interest.
    const bool isScripts =
        origin.culprit && (origin.culprit->faultIn == FaultIn::Script || origin.culprit->at != telling.at);
    if (!isScripts && (isMemoryCause(origin.cause) || telling.pythonStack.empty()))
        writer.stack("native", telling.nativeStack);
    writer.trail(origin.trail);
    if (origin.timeline)
        writer.timeline(*origin.timeline, origin.cause);
    return writer.text;
}

std::string crashText(const BlockEvent& crash, const Style& style) {
    Writer writer(style);
    writer.text = style.strong("The crash") + "\n";
    writer.event("at", crash);
    writer.libraryLine(crash.pythonStack);
    writer.stack("python", crash.pythonStack);
    writer.stack("native", crash.nativeStack);
    return writer.text;
}

} // namespace sleuth

#include "core/present/words/trace.h"

#include "core/present/words/memcheck_words.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostSources = 3;

TraceRow rowAt(std::string text, const SourceLine& at) {
    return {std::move(text), at.known() ? describe(at) : "", at};
}

TraceRow rowOf(const StackFrame& frame) {
    TraceRow row = rowAt(frame.function.empty() ? "(no symbol)" : frame.function, {frame.file, frame.line});
    if (row.where.empty())
        row.where = frame.module.substr(frame.module.find_last_of('/') + 1);
    return row;
}

void addStack(TraceRow& parent, const std::string& title, const Stack& stack, bool open) {
    if (stack.empty())
        return;
    TraceRow& heading = parent.children.emplace_back(TraceRow{.text = title, .open = open});
    for (const StackFrame& frame : stack)
        heading.children.push_back(rowOf(frame));
}

TraceRow rowOf(const std::string& what, const BlockEvent& event) {
    TraceRow row = rowAt(event.op.empty() ? what : what + ", in " + event.op, event.at);
    row.open = true;
    addStack(row, "Python stack", event.pythonStack, true);
    addStack(row, "Native stack", event.nativeStack, event.pythonStack.empty());
    return row;
}

TraceRow rowOf(const Trail& trail) {
    TraceRow row{.text = fmt::format("Trail of {}{}", trail.byOperator ? "operators" : "assignments",
                                     trail.to.empty() ? "" : " to " + trail.to),
                 .open = true};
    for (const TrailStep& step : trail.steps)
        row.children.push_back(
            rowAt(fmt::format("{}{}: {}", step.name, step.backward ? " (backward)" : "",
                              step.badElements ? fmt::format("{} bad", *step.badElements) : "not counted"),
                  step.at));
    return row;
}

void append(std::string& text, const std::vector<TraceRow>& rows, std::size_t depth) {
    for (const TraceRow& row : rows) {
        text +=
            fmt::format("{}{}{}{}\n", std::string(2 * depth, ' '), row.text, row.where.empty() ? "" : "  ", row.where);
        append(text, row.children, depth + 1);
    }
}

} // namespace

std::vector<TraceRow> traceOf(const Origin& origin) {
    std::vector<TraceRow> rows;
    if (!origin.trail.steps.empty())
        rows.push_back(rowOf(origin.trail));
    if (origin.touched)
        rows.push_back(rowOf("Touched", *origin.touched));
    if (origin.freed)
        rows.push_back(rowOf("Freed", *origin.freed));
    const std::string what = isMemoryCause(origin.cause) ? "Allocated" : "Begins";
    rows.push_back(rowOf(origin.bytes ? fmt::format("{}, {} bytes", what, *origin.bytes) : what, origin.allocated));
    return rows;
}

std::vector<TraceRow> traceOfCrash(const BlockEvent& crash) {
    return {rowOf("Crashed", crash)};
}

std::vector<TraceRow> traceOf(const MemcheckEvidence& evidence) {
    std::vector<TraceRow> rows;
    for (const MemcheckError& error : evidence.errors) {
        TraceRow row{.text = error.text, .open = rows.empty()};
        addStack(row, "Stack", error.stack, true);
        addStack(row, "From " + memcheck::describe(error.source), error.source.allocatedAt, false);
        addStack(row, "Freed", error.source.freedAt, false);
        rows.push_back(std::move(row));
    }
    return rows;
}

std::string memcheckSummary(const Case& found, const CaptureReport* report) {
    if (!found.memcheck)
        return "";
    const MemcheckEvidence& evidence = *found.memcheck;
    std::vector<std::string> lines;
    if (evidence.state != MemcheckEvidence::State::Complete)
        lines.push_back(sentenceOf(memcheck::shortfallOf(evidence), Audience::Window));
    else if (evidence.errors.empty())
        lines.emplace_back("Memcheck lists no error.");
    if (report) {
        const Capture& capture = report->capture;
        for (const memcheck::CombinedElements& group : memcheck::combine(found, *report))
            lines.push_back(fmt::format("In `{}`, {}: {}.", capture.name,
                                        memcheck::describe(group.elements, capture.value.shape),
                                        memcheck::meaningOf(found, *report, group)));
        if (const Definedness* checked = evidence.find(capture.name))
            for (const TracedElements& traced :
                 std::span(checked->sources).first(std::min(checked->sources.size(), mostSources)))
                lines.push_back("Garbage came from " + memcheck::describe(traced.source) + ".");
    }
    std::ranges::move(memcheck::caveats(evidence), std::back_inserter(lines));
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string traceText(const std::vector<TraceRow>& rows) {
    std::string text;
    append(text, rows, 0);
    return text;
}

} // namespace sleuth

#include "core/present/words/trace.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

TraceRow rowAt(std::string text, const SourceLine& at) {
    return {std::move(text), at.known() ? describe(at) : "", at};
}

TraceRow rowOf(const StackFrame& frame) {
    TraceRow row = rowAt(frame.function.empty() ? "(no symbol)" : frame.function, {frame.file, frame.line});
    if (row.where.empty())
        row.where = frame.module.substr(frame.module.find_last_of('/') + 1);
    return row;
}

bool isInterpretersFrame(const StackFrame& frame) {
    const std::string module = frame.module.substr(frame.module.find_last_of('/') + 1);
    return !frame.inUserCode && (module.starts_with("python") || module.starts_with("libpython") ||
                                 frame.function.starts_with("__libc_start") || frame.function == "(below main)");
}

/// What a frame is folded under, with its like neighbours. Empty for one that always shows.
std::string foldOf(const StackFrame& frame) {
    if (isInterpretersFrame(frame))
        return "of the interpreter";
    if (isWrapper(frame))
        return "that pass the call on";
    return frame.function.empty() && frame.line == 0 ? "without symbols in " + rowOf(frame).where : "";
}

void addStack(TraceRow& parent, const std::string& title, const Stack& stack, bool open) {
    if (stack.empty())
        return;
    TraceRow& heading = parent.children.emplace_back(TraceRow{.text = title, .open = open});
    for (auto first = stack.begin(), end = first; first != stack.end(); first = end) {
        const std::string fold = foldOf(*first);
        end = std::find_if(first + 1, stack.end(),
                           [&](const StackFrame& frame) { return fold.empty() || foldOf(frame) != fold; });
        TraceRow& holder =
            end - first == 1
                ? heading
                : heading.children.emplace_back(TraceRow{.text = fmt::format("{} frames {}", end - first, fold)});
        for (const StackFrame& frame : std::span(first, end))
            holder.children.push_back(rowOf(frame));
    }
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
        const auto own = std::ranges::find_if(error.stack, &StackFrame::inUserCode);
        TraceRow row = rowAt(error.text, own == error.stack.end() ? SourceLine() : SourceLine{own->file, own->line});
        row.open = rows.empty();
        addStack(row, "Stack", error.stack, true);
        addStack(row, "From " + memcheck::describe(error.source), error.source.allocatedAt, false);
        addStack(row, "Freed", error.source.freedAt, false);
        rows.push_back(std::move(row));
    }
    return rows;
}

std::string traceText(const std::vector<TraceRow>& rows) {
    std::string text;
    append(text, rows, 0);
    return text;
}

} // namespace sleuth

#pragma once

#include "core/model/case.h"

namespace sleuth {

/// A heading, a stack frame or a step of a trail, with the rows beneath it.
struct TraceRow {
    std::string text;
    /// Its file and line, or else its library.
    std::string where;
    SourceLine at;
    /// Whether its children show at first.
    bool open = false;
    std::vector<TraceRow> children;
};

/// The trail, and the stacks of each moment in the block's life.
[[nodiscard]] std::vector<TraceRow> traceOf(const Origin& origin);
[[nodiscard]] std::vector<TraceRow> traceOfCrash(const BlockEvent& crash);

/// Each of memcheck's errors at the user's line, with its stack and those of the memory that it is about.
[[nodiscard]] std::vector<TraceRow> traceOf(const MemcheckEvidence& evidence);

/// Indented, for pasting into a bug report.
[[nodiscard]] std::string traceText(const std::vector<TraceRow>& rows);

} // namespace sleuth

#pragma once

#include "core/analysis/origin.h"
#include "core/run/run.h"

#include <map>
#include <memory>

struct Dwfl;

namespace sleuth {

/// Turns recorded stacks into names and lines, outside the scenario's process. Keeps the modules that it opened.
class Symbolizer {
public:
    /// Nothing if the run did not record that moment.
    [[nodiscard]] std::optional<BlockEvent> eventOf(const Run& run, heap::Moment moment);

private:
    void appendFrames(const heap::NativeFrame& frame, Stack& stack);

    std::map<std::string, std::shared_ptr<Dwfl>> modules_;
};

/// Reads what Python's faulthandler wrote, leaving out the agent's frames.
[[nodiscard]] Stack parsePythonStack(const std::string& dump, const std::map<std::uint64_t, std::string>& userFiles);

/// The outermost torch operator or backward function in a native stack, as "aten::empty"; or nothing.
[[nodiscard]] std::string operatorIn(const Stack& nativeStack);

/// Without its indentation. Empty if the file cannot be read.
[[nodiscard]] std::string sourceText(const SourceLine& at);

} // namespace sleuth

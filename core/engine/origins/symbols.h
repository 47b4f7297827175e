#pragma once

#include "core/model/origin.h"
#include "core/model/run.h"

#include <map>
#include <memory>
#include <span>

struct Dwfl;

namespace sleuth {

/// Turns recorded stacks into names and lines, outside the scenario's process. Keeps the modules that it opened.
class Symbolizer {
public:
    /// Nothing if the run did not record that moment.
    [[nodiscard]] std::optional<BlockEvent> eventOf(const Run& run, heap::Moment moment);

    /// Up to the first frame of Python's interpreter, from where the Python stack says it better.
    [[nodiscard]] Stack stackOf(std::span<const heap::NativeFrame> frames);

private:
    void appendFrames(const heap::NativeFrame& frame, Stack& stack);

    std::map<std::string, std::shared_ptr<Dwfl>> modules_;
};

/// Its place is the innermost frame of the user's: in the Python stack, unless that is empty.
[[nodiscard]] BlockEvent eventIn(Stack pythonStack, Stack nativeStack = {});

/// Reads what Python's faulthandler wrote, leaving out the agent's frames.
[[nodiscard]] Stack parsePythonStack(const std::string& dump, const std::map<std::uint64_t, std::string>& userFiles);

/// The torch operators in a native stack, the innermost first, up to the backward function that called them.
[[nodiscard]] std::vector<std::string> operatorsIn(const Stack& nativeStack);

/// The outermost torch operator or backward function in a native stack, as "aten::empty"; or nothing.
[[nodiscard]] std::string operatorIn(const Stack& nativeStack);

/// Without its indentation. Empty if the file cannot be read.
[[nodiscard]] std::string sourceText(const SourceLine& at);

} // namespace sleuth

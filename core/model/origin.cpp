#include "core/model/origin.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sleuth {

bool isWrapper(const StackFrame& frame) {
    constexpr std::array functions{"_call_impl", "_wrapped_call_impl",   "inner",
                                   "wrapper",    "decorate_context",     "__torch_function__",
                                   "__call__",   "_engine_run_backward", "backward"};
    const bool isTorchs = frame.file.find("/torch/") != std::string::npos;
    return !frame.inUserCode && (frame.file.starts_with("<frozen ") || frame.file.ends_with("/contextlib.py") ||
                                 (isTorchs && std::ranges::count(functions, frame.function) > 0));
}

const StackFrame* decidingLibraryFrame(const Stack& pythonStack) {
    for (const StackFrame& frame : pythonStack) {
        if (frame.inUserCode)
            break;
        if (frame.file.find("-packages/") != std::string::npos && !isWrapper(frame))
            return &frame;
    }
    return nullptr;
}

std::string describeOffset(std::int64_t offset, std::uint64_t blockBytes) {
    const auto bytes = [](auto count) { return fmt::format("{} byte{}", count, count == 1 ? "" : "s"); };
    const std::string block = "a block of " + bytes(blockBytes);
    if (offset < 0)
        return fmt::format("{} before {}", bytes(-offset), block);
    const std::uint64_t past = static_cast<std::uint64_t>(offset) - blockBytes;
    return fmt::format("{} past the end of {}", past == 0 ? "right" : bytes(past), block);
}

} // namespace sleuth

#include "core/engine/origins/crash.h"

#include "core/base/source_text.h"
#include "core/engine/origins/symbols.h"

#include <algorithm>

namespace sleuth {
namespace {

const RawStacks* stacksOfCrash(const Run& run) {
    const auto stacks = run.heap.stacks.find(heap::Moment::Crashed);
    const bool isOwn = run.outcome.kind == Outcome::Kind::Crashed && run.heap.crashedProcess == run.processId;
    return isOwn && stacks != run.heap.stacks.end() ? &stacks->second : nullptr;
}

/// A kernel's own thread has no Python stack. It then works for the only thread that has one, if there is just one.
std::string stackOfCrashedThread(const std::string& dump) {
    const std::size_t current = dump.find("Current thread ");
    if (current != std::string::npos)
        return dump.substr(current, dump.find("\n\n", current) - current);
    return dump.find("Thread 0x") == dump.rfind("Thread 0x") ? dump : "";
}

BlockEvent eventOfCrash(const std::string& dump, std::span<const heap::NativeFrame> frames) {
    Stack python = parsePythonStack(stackOfCrashedThread(dump), {});
    for (StackFrame& frame : python)
        frame.inUserCode = isUsersSource(frame.file) && frame.file.find("/lib/python3") == std::string::npos;
    return eventIn(std::move(python), Symbolizer().stackOf(frames));
}

} // namespace

std::optional<BlockEvent> crashOf(const Run& run) {
    const RawStacks* stacks = stacksOfCrash(run);
    return stacks ? std::optional(eventOfCrash(stacks->python, stacks->native)) : std::nullopt;
}

void placeCrash(Run& run) {
    const RawStacks* stacks = stacksOfCrash(run);
    if (!stacks)
        return;
    std::vector<heap::NativeFrame> own;
    std::ranges::copy_if(stacks->native, std::back_inserter(own), [&](const heap::NativeFrame& frame) {
        const std::string_view module(frame.module.data(), frame.module.size());
        return stacks->python.empty() && module.find(".so") == std::string_view::npos;
    });
    run.outcome.at = eventOfCrash(stacks->python, own).at;
}

} // namespace sleuth

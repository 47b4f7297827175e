#include "core/engine/origins/blame.h"

#include "core/engine/origins/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sleuth {
namespace {

bool mentionsAny(std::string_view text, std::initializer_list<std::string_view> fragments) {
    return std::ranges::any_of(
        fragments, [&](std::string_view fragment) { return text.find(fragment) != std::string_view::npos; });
}

/// Operators whose documented result is unwritten memory.
bool promisesNothing(const std::string& op) {
    return mentionsAny(op, {"empty", "aten::resize"}) && op.starts_with("aten::");
}

/// A way to get memory without contents, and what to tell a script that took it by mistake.
struct UnwrittenSource {
    bool (*isTakenBy)(const BlockCall&);
    std::string_view hint;
};

constexpr std::string_view parameterHint =
    "A parameter made this way starts as garbage: initialize it with `nn.init`, or make it with `torch.zeros`.";

bool skipsInitialization(const BlockCall& call) {
    return call.name == "skip_init" || call.name == "to_empty";
}

constexpr std::array<UnwrittenSource, 6> unwrittenSources{{
    {skipsInitialization, parameterHint},
    {[](const BlockCall& call) { return call.masked; },
     "A ufunc leaves its output unwritten where `where=` is false: pass `out=np.zeros(...)` too."},
    {[](const BlockCall& call) { return mentionsAny(call.name, {"resize_"}); },
     "`resize_` does not write the elements that it adds: fill them, or use `torch.cat` or `F.pad`."},
    {[](const BlockCall& call) { return call.name.ends_with("Tensor"); },
     "Given integers, this constructor takes them as sizes and writes nothing: for values use `torch.tensor([...])`."},
    {[](const BlockCall& call) { return mentionsAny(call.name, {"empty"}); },
     "Write every element before it is read, or start from `zeros`."},
    {[](const BlockCall& call) {
         return call.name == "new" || call.name == "ndarray" || call.name.ends_with("Storage");
     },
     ""},
}};

/// Null unless the call that made the block asks for unwritten memory.
const UnwrittenSource* sourceOf(const BlockEvent& allocated) {
    for (const UnwrittenSource& source : unwrittenSources)
        if (!allocated.calls.empty() && source.isTakenBy(allocated.calls[0]))
            return &source;
    return nullptr;
}

bool goesThroughAny(const BlockEvent& allocated, std::initializer_list<std::string_view> names) {
    return std::ranges::find_first_of(allocated.calls, names, {}, &BlockCall::name) != allocated.calls.end();
}

/// Such a line writes every element of its tensor, and leaves only what lies between them.
bool leavesOnlyGaps(const BlockEvent& allocated) {
    return allocated.op == "aten::empty_strided" && goesThroughAny(allocated, {"copy_", "fill_", "zero_"});
}

/// Whether the user's own code called the allocator, with only C++'s runtime in between.
bool allocatedDirectly(const Stack& nativeStack) {
    const auto own = std::ranges::find_if(nativeStack, &StackFrame::inUserCode);
    return own != nativeStack.end() && std::all_of(nativeStack.begin(), own, [&](const StackFrame& frame) {
               return frame.module == own->module || mentionsAny(frame.module, {"/libstdc++.", "/libc++."});
           });
}

/// The library's Python frame that allocated, unless it only passes on a request for unwritten memory.
const StackFrame* libraryFrameOf(const BlockEvent& allocated) {
    const bool inLibrary = !allocated.pythonStack.empty() && !allocated.pythonStack[0].inUserCode;
    return inLibrary && !mentionsAny(allocated.pythonStack[0].function, {"empty"}) ? &allocated.pythonStack[0]
                                                                                   : nullptr;
}

/// A constructor may leave the filling to a method that the user overrides, or to the user.
bool isConstructor(const StackFrame* frame) {
    return frame && (frame->function == "__init__" || frame->function == "__new__");
}

/// Numba makes the output of a `guvectorize` kernel, and the kernel is the user's.
bool isForUsersKernel(const BlockEvent& allocated) {
    const StackFrame* frame = libraryFrameOf(allocated);
    return frame && frame->function == "__call__" && mentionsAny(frame->file, {"/numba/np/ufunc/"});
}

/// The stacks tell who allocated, and the callee whether the script meant to get unwritten memory.
FaultIn whoAsked(const BlockEvent& allocated) {
    if (!allocated.op.empty() && !promisesNothing(allocated.op))
        return FaultIn::Library;
    if (std::ranges::any_of(allocated.calls, skipsInitialization) || isForUsersKernel(allocated))
        return FaultIn::Script;
    if (const StackFrame* frame = libraryFrameOf(allocated))
        return isConstructor(frame) || sourceOf(allocated) ? FaultIn::Unknown : FaultIn::Library;
    if (sourceOf(allocated) || allocatedDirectly(allocated.nativeStack))
        return FaultIn::Script;
    const bool inNativeLibrary =
        allocated.pythonStack.empty() && !allocated.nativeStack.empty() && allocated.op.empty();
    return inNativeLibrary ? FaultIn::Library : FaultIn::Unknown;
}

std::string_view hintForScript(const BlockEvent& allocated) {
    if (goesThroughAny(allocated, {"Parameter"}))
        return parameterHint;
    if (isForUsersKernel(allocated))
        return "A `guvectorize` kernel gets its output unwritten: set every element, and clear it before any `+=`.";
    const UnwrittenSource* source = sourceOf(allocated);
    return source ? source->hint : "";
}

std::string blockOf(const Origin& origin) {
    return origin.bytes ? fmt::format("a block of {} bytes", *origin.bytes) : "memory";
}

std::string placeOf(const BlockEvent& event) {
    return event.at.known() ? " at " + describe(event.at) : " outside your script's own lines";
}

std::string byOperator(const BlockEvent& event) {
    return event.op.empty() ? "" : " by " + event.op;
}

/// The agent gives such a frame the line of the last node in the kernel.
bool isInGeneratedKernel(const BlockEvent& event) {
    return !event.pythonStack.empty() && event.pythonStack[0].function == "<kernel made by Inductor>";
}

void accuse(Origin& origin, const BlockEvent& event, FaultIn faultIn, std::string hint) {
    if (isInGeneratedKernel(event))
        hint = "This happens in a kernel that Inductor made of this line and of those that feed it.";
    if (event.at.known())
        origin.culprit = Culprit{event.at, event.source, event.op, faultIn, std::move(hint)};
}

} // namespace

void blameUnwritten(Origin& origin, const std::optional<OutputCall>& skipper) {
    const BlockEvent& allocated = origin.allocated;
    if (skipper) {
        const BlockEvent call{skipper->at, sourceText(skipper->at), skipper->name};
        origin.explanation = fmt::format(
            "{} was handed {} as its output{} and left elements unwritten. {}", call.op, blockOf(origin), placeOf(call),
            skipper->masked ? "The script asked for that, with `where=`." : "The library failed to write its result.");
        accuse(origin, call, skipper->masked ? FaultIn::Script : FaultIn::Library,
               skipper->masked ? "With `where=`, fill `out` first."
               : skipper->contiguous
                   ? ""
                   : "This `out` is not contiguous: call the operator without it, and copy the result.");
        return;
    }
    if (leavesOnlyGaps(allocated)) {
        origin.explanation = fmt::format("The tensor made{} has gaps between its elements, and they are read: by an "
                                         "operator that ignores its strides, or through a view of its storage.",
                                         placeOf(allocated));
        return;
    }
    const FaultIn faultIn = whoAsked(allocated);
    if (faultIn == FaultIn::Script)
        origin.explanation =
            fmt::format("Your script asks for {}{} without filling it, and uses a part that it never writes.",
                        blockOf(origin), placeOf(allocated));
    else if (faultIn == FaultIn::Library)
        origin.explanation =
            fmt::format("{} allocated {} for the call{} and did not write all that is used of it. "
                        "The fault is the library's, unless the call broke its documented rules.",
                        allocated.op.empty() || promisesNothing(allocated.op) ? "A library" : allocated.op,
                        blockOf(origin), placeOf(allocated));
    else
        origin.explanation =
            fmt::format("Part of {} allocated{} is never written.", blockOf(origin), placeOf(allocated));
    std::string hint(faultIn == FaultIn::Script ? hintForScript(allocated) : "");
    if (const StackFrame* frame = libraryFrameOf(allocated);
        isConstructor(frame) && mentionsAny(frame->file, {"/torch/nn/"}))
        hint = "This layer makes its parameters with `torch.empty`: see that `reset_parameters` initializes each one.";
    accuse(origin, allocated, faultIn, hint);
}

void blameOutOfBounds(Origin& origin, std::string_view access) {
    const std::string where =
        origin.offset ? describeOffset(*origin.offset, origin.bytes.value_or(0)) : "outside " + blockOf(origin);
    const bool hasLine = origin.touched && origin.touched->at.known();
    origin.explanation = fmt::format("Memory {} is {}{}.", where, access,
                                     hasLine ? byOperator(*origin.touched) + placeOf(*origin.touched)
                                             : ", and no line of your script was caught doing it");
    if (origin.touched)
        accuse(origin, *origin.touched, FaultIn::Unknown,
               origin.offset < 0 ? "A negative index may have reached code that does not wrap it." : "");
}

void blameFreed(Origin& origin, std::string_view access) {
    origin.explanation = fmt::format("The contents of {} are {} after it was freed{}.", blockOf(origin), access,
                                     origin.freed ? byOperator(*origin.freed) + placeOf(*origin.freed) : "");
    if (origin.freed)
        accuse(origin, *origin.freed, FaultIn::Unknown,
               "Something still points into that memory, such as a view from `.numpy()` or `from_blob`: copy it before "
               "this line.");
}

} // namespace sleuth

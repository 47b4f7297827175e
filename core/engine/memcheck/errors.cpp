#include "core/engine/memcheck/errors.h"

#include "core/base/source_text.h"

#include <algorithm>
#include <filesystem>

namespace sleuth::memcheck {
namespace {

using Kind = GarbageSource::Kind;

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string_view moduleName(const StackFrame& frame) {
    return std::string_view(frame.module).substr(frame.module.find_last_of('/') + 1);
}

bool isValgrinds(const StackFrame& frame) {
    return moduleName(frame).starts_with("vgpreload_");
}

/// Our preloaded libraries, and the probe header, which is compiled into the user's program.
bool isOurs(const StackFrame& frame) {
    return moduleName(frame).starts_with("libtensorsleuth_") || frame.function.starts_with("tensorsleuth::") ||
           contains(frame.function, " tensorsleuth::");
}

bool isInterpreters(const StackFrame& frame) {
    const std::string_view name = moduleName(frame);
    return name.starts_with("python3") || name.starts_with("libpython3") || name == "python";
}

bool isLoaders(const StackFrame& frame) {
    return moduleName(frame).starts_with("ld-linux") || moduleName(frame).starts_with("ld-2.");
}

Stack cleaned(Stack stack) {
    std::erase_if(stack, isOurs);
    for (StackFrame& frame : stack) {
        if (isValgrinds(frame)) // It stands in for malloc or memcpy, whose name is worth keeping.
            frame = {frame.function};
        frame.file = std::filesystem::path(frame.file).lexically_normal();
        frame.inUserCode = isUsersSource(frame.file);
    }
    return stack;
}

const Remark* findRemark(const ReportedError& error, std::string_view lead) {
    const auto found =
        std::ranges::find_if(error.remarks, [&](const Remark& remark) { return remark.text.starts_with(lead); });
    return found == error.remarks.end() ? nullptr : &*found;
}

const Remark* originOf(const ReportedError& error) {
    return findRemark(error, "Uninitialised value was created");
}

bool touchesInvalidMemory(const std::string& kind, const std::string& text) {
    return kind == "InvalidRead" || kind == "InvalidWrite" || kind == "InvalidFree" || kind == "InvalidJump" ||
           contains(text, "naddressable byte");
}

GarbageSource sourceOf(const ReportedError& error) {
    if (const Remark* origin = originOf(error))
        return {contains(origin->text, "heap allocation")    ? Kind::Heap
                : contains(origin->text, "stack allocation") ? Kind::Stack
                                                             : Kind::Unknown,
                origin->text, cleaned(origin->stack)};
    // For an undefined value the address only tells where it lies now.
    const Remark* address = findRemark(error, "Address ");
    if (!address || !touchesInvalidMemory(error.kind, error.text))
        return {};
    if (address->text.ends_with(" alloc'd"))
        return {Kind::BesideBlock, address->text, cleaned(address->stack)};
    if (!address->text.ends_with(" free'd") || !contains(address->text, "block of size"))
        return {Kind::Elsewhere, address->text};
    const Remark* allocation = findRemark(error, "Block was alloc'd");
    return {Kind::FreedBlock, address->text, allocation ? cleaned(allocation->stack) : Stack(),
            cleaned(address->stack)};
}

/// The code that is responsible: past Valgrind's stand-ins for the C library.
StackFrame actorOf(const Stack& stack) {
    const auto actor = std::ranges::find_if_not(stack, isValgrinds);
    return actor == stack.end() ? StackFrame() : *actor;
}

StackFrame allocatorOf(Stack stack) {
    std::erase_if(stack, isOurs);
    return actorOf(stack);
}

/// See resources/suppressions/python.supp; this is for an interpreter without symbols.
bool isPoolTest(const ReportedError& error) {
    const Remark* address = findRemark(error, "Address ");
    return error.text == "Invalid read of size 4" && address && contains(address->text, "020 is ");
}

} // namespace

MemcheckError interpret(const ReportedError& error) {
    return {error.kind, error.text, cleaned(error.stack), sourceOf(error)};
}

bool isOurCheck(const ReportedError& error) {
    return error.kind == "ClientCheck" && moduleName(actorOf(error.stack)).starts_with("libtensorsleuth_capture");
}

bool isNoise(const ReportedError& error) {
    const StackFrame actor = actorOf(error.stack);
    if (error.kind.starts_with("Leak_") || isLoaders(actor))
        return true;
    // glibc gives __memmove_chk and __memcpy_chk one address, so Valgrind takes a legal move for a copy.
    if (error.kind == "Overlap" && contains(error.text, "memcpy_chk"))
        return true;
    const Remark* origin = originOf(error);
    // NumPy frees through our hooks, and a second free is the scenario's.
    if (moduleName(actor).starts_with("libtensorsleuth_"))
        return error.kind != "InvalidFree";
    // The interpreter may also be the first to touch a tensor's garbage, and that is no noise.
    return isInterpreters(actor) && (isPoolTest(error) || (origin && isInterpreters(allocatorOf(origin->stack))));
}

bool isInvalidAccess(const MemcheckError& error) {
    return touchesInvalidMemory(error.kind, error.text);
}

bool isUseOfUndefined(const MemcheckError& error) {
    return error.kind.starts_with("Uninit") || contains(error.text, "ninitialised");
}

bool isInPrinting(const MemcheckError& error) {
    return std::ranges::any_of(error.stack, [](const StackFrame& frame) {
        const std::string& name = frame.function;
        return contains(name, "std::ostream::_M_insert<") ||
               std::ranges::count(std::array<std::string_view, 9>{"printf", "__printf_chk", "vprintf", "fprintf",
                                                                  "__fprintf_chk", "puts", "fputs", "putchar",
                                                                  "PyOS_double_to_string"},
                                  name) > 0;
    });
}

} // namespace sleuth::memcheck

#include "core/model/memcheck_evidence.h"

#include "core/model/catalogue.h"
#include "core/model/run.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth::memcheck {
namespace {

using Kind = GarbageSource::Kind;

constexpr std::size_t longestFunctionName = 80;

/// "c10::alloc_cpu" for "void* c10::alloc_cpu<float>(unsigned long)".
std::string shortName(std::string function) {
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = function.find(anonymous)) != std::string::npos;)
        function.erase(at, anonymous.size());
    if (function.starts_with("operator"))
        return function.substr(0, function.find('('));
    std::string name;
    int depth = 0;
    for (const char character : function) {
        if (character == '(' && depth == 0 && !name.empty())
            break;
        depth += character == '<' ? 1 : 0;
        if (depth == 0 && character == ' ' && !function.starts_with('('))
            name.clear();
        else if (depth == 0)
            name += character;
        depth -= character == '>' && depth > 0 ? 1 : 0;
    }
    return name.substr(0, longestFunctionName);
}

bool onlyAllocates(const StackFrame& frame) {
    const std::string name = shortName(frame.function);
    return frame.module.empty() || name.starts_with("std::") || name.starts_with("c10::") ||
           name.find("alloc") != std::string::npos || name.find("Alloc") != std::string::npos;
}

std::string describeFrame(const StackFrame& frame) {
    const std::string module = frame.module.substr(frame.module.find_last_of('/') + 1);
    const std::string place = frame.line > 0 ? sleuth::describe(SourceLine{frame.file, frame.line})
                                             : module.substr(0, module.find(".cpython-"));
    return frame.function.empty() ? place : fmt::format("`{}` ({})", shortName(frame.function), place);
}

/// " (the last column)", where the elements are exactly one row or column of a matrix.
std::string lineOfMatrix(const ElementSet& elements, const Shape& shape) {
    if (shape.size() != 2 || shape[0] < 2 || shape[1] < 2 || elements.empty())
        return "";
    const auto name = [](const char* line, std::uint64_t index, std::uint64_t count) {
        return index + 1 == count ? fmt::format(" (the last {})", line) : fmt::format(" ({} {})", line, index);
    };
    const std::uint64_t first = elements.first();
    if (first % shape[1] == 0 && elements == ElementSet{{first, first + shape[1]}})
        return name("row", first / shape[1], shape[0]);
    for (const auto range : elements.ranges())
        if (range.end != range.begin + 1 || range.begin % shape[1] != first)
            return "";
    return elements.count() == shape[0] ? name("column", first, shape[1]) : "";
}

} // namespace

std::string describe(const ElementSet& elements, const Shape& shape) {
    const std::uint64_t total = elementCount(shape);
    if (elements.count() == total)
        return total == 1 ? "the value" : fmt::format("all {} elements", total);
    return fmt::format("{} of {} elements{}", elements.count(), total, lineOfMatrix(elements, shape));
}

std::string describe(const Stack& stack) {
    const auto user = std::ranges::find(stack, true, &StackFrame::inUserCode);
    const auto inner = std::find_if_not(stack.begin(), user, onlyAllocates);
    if (inner == stack.end())
        return stack.size() == 1 ? describeFrame(stack[0]) : "";
    // The user's line alone would take the blame for what a library did.
    return describeFrame(*inner) + (inner == user || user == stack.end() ? "" : " under " + describeFrame(*user));
}

std::string describe(const GarbageSource& source) {
    const auto phrase = [](const char* lead, const Stack& stack) {
        const std::string place = describe(stack);
        return place.empty() ? "" : lead + place;
    };
    const std::string allocated = phrase(" allocated in ", source.allocatedAt);
    switch (source.kind) {
    case Kind::Heap:
        return "an unwritten heap block" + allocated;
    case Kind::Stack:
        return "an unwritten local variable" + phrase(" in ", source.allocatedAt);
    case Kind::BesideBlock:
        return "memory outside a block" + allocated;
    case Kind::FreedBlock:
        return "a freed block" + allocated +
               phrase(allocated.empty() ? " freed in " : " and freed in ", source.freedAt);
    case Kind::Elsewhere:
        return "memory that belongs to no block";
    case Kind::Unknown:
        break;
    }
    return "a source that memcheck could not name";
}

Message shortfallOf(const MemcheckEvidence& evidence) {
    if (evidence.state == MemcheckEvidence::State::Complete)
        return {};
    return evidence.state == MemcheckEvidence::State::NotRun ? say("memcheck-not-run", evidence.obstacle)
                                                             : say("memcheck-incomplete", evidence.obstacle);
}

} // namespace sleuth::memcheck

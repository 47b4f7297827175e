#include "core/engine/memcheck/words.h"

#include "core/engine/judge/verdict.h"

#include <fmt/format.h>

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

std::string whyDefinedYetChanged(bool byInvalidRead, const MemcheckEvidence& evidence) {
    if (byInvalidRead)
        return "memcheck reports an invalid read as an error, and then trusts what was read";
    return evidence.hiddenCpuFeatures.empty()
               ? "garbage steered a branch or an index"
               : "garbage steered a branch or an index, or is read by CPU code that Valgrind does not run";
}

ElementSet changedBy(const CaptureReport& report, bool (*counts)(Cause)) {
    ElementSet changed;
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            if (counts(finding.cause) && !isFromMemcheck(finding))
                changed = changed | finding.elements;
    return changed;
}

} // namespace

ElementSet changedByFills(const CaptureReport& report) {
    return changedBy(report, isMemoryCause);
}

std::vector<CombinedElements> combine(const Case& found, const CaptureReport& report) {
    if (!found.memcheck)
        return {};
    const Definedness* bits = found.memcheck->find(report.capture.name);
    if (!bits)
        return {};
    const ElementSet changed = changedByFills(report);
    const ElementSet changedByNewBlocks = changedBy(report, [](Cause cause) { return cause == Cause::Uninitialized; });
    const bool heapWasVaried = std::ranges::count(found.tested, Cause::Uninitialized) > 0;
    const ElementSet varied = heapWasVaried ? bits->withinFills : ElementSet();
    ElementSet fromStack;
    for (const TracedElements& traced : bits->sources)
        if (traced.source.kind == Kind::Stack)
            fromStack = fromStack | traced.elements;

    const ElementSet beyond = bits->undefined - changed - varied;
    const ElementSet changedOnly = changed - bits->undefined;
    std::vector<CombinedElements> groups{
        {Combination::GarbageInResult, bits->undefined & changed,
         "undefined, and changed by the fills: garbage in the result"},
        {Combination::BeyondFills, beyond,
         (beyond - fromStack).empty()
             ? "undefined, and not changed by the fills: stack garbage, which they cannot reach"
             : "undefined, and not changed by the fills, which may not have reached its source"},
        {Combination::ChangedOnly, changedOnly,
         "defined, yet changed by the fills: " +
             whyDefinedYetChanged((changedOnly & changedByNewBlocks).empty(), *found.memcheck)},
        {Combination::NoEffectSeen, varied - changed, "undefined, yet not changed by the fills: no effect seen"},
        {Combination::Clean, ElementSet{{0, elementCount(report.capture.value.shape)}} - bits->undefined - changed,
         heapWasVaried ? "defined, and not changed by the fills: clean" : "defined; the fills were not tested"}};
    std::erase_if(groups, [](const CombinedElements& group) { return group.elements.empty(); });
    return groups;
}

std::string_view nameOf(Combination combination) {
    constexpr std::array names{"garbage-in-result", "beyond-fills", "changed-only", "no-effect-seen", "clean"};
    return names.at(static_cast<std::size_t>(combination));
}

std::string_view nameOf(GarbageSource::Kind kind) {
    constexpr std::array names{"unknown", "heap", "stack", "beside-block", "freed-block", "elsewhere"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(MemcheckEvidence::State state) {
    constexpr std::array names{"not-run", "partial", "complete"};
    return names.at(static_cast<std::size_t>(state));
}

char glyphOf(Combination combination) {
    return std::string_view("G!cn.").at(static_cast<std::size_t>(combination));
}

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

std::string describeBits(std::span<const std::byte> bits) {
    std::string text;
    for (auto byte = bits.rbegin(); byte != bits.rend(); ++byte) {
        text += text.empty() ? "" : " ";
        for (int bit = 7; bit >= 0; --bit)
            text += std::to_integer<int>(*byte >> bit) % 2 != 0 ? 'u' : '.';
    }
    return text;
}

std::vector<std::string> caveats(const MemcheckEvidence& evidence) {
    std::vector<std::string> sentences;
    if (!evidence.hiddenCpuFeatures.empty())
        sentences.push_back(fmt::format("Valgrind's CPU lacks {}, so a library that picks its kernels by CPU ran other "
                                        "code here than in the native runs.",
                                        fmt::join(evidence.hiddenCpuFeatures, " ")));
    if (evidence.otherProcesses > 0)
        sentences.emplace_back("The scenario started other processes. What they hand back counts as defined, and "
                               "other programs run unchecked.");
    return sentences;
}

std::string describeObstacle(const MemcheckEvidence& evidence) {
    if (evidence.state == MemcheckEvidence::State::Complete)
        return "";
    return asSentence(
        (evidence.state == MemcheckEvidence::State::NotRun ? "memcheck did not run: " : "memcheck is incomplete: ") +
        evidence.obstacle);
}

ResultFilter::ResultFilter(const Case& found)
    : leftoversCount_(std::ranges::all_of(
          found.captures, [](const CaptureReport& report) { return report.capture.role == Role::Leftover; })) {}

} // namespace sleuth::memcheck

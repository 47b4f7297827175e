#include "core/present/words/memcheck_words.h"

#include <fmt/format.h>

namespace sleuth::memcheck {

std::string meaningOf(const Case& found, const CaptureReport& report, const CombinedElements& group) {
    const MemcheckEvidence& evidence = found.memcheck.value();
    switch (group.combination) {
    case Combination::GarbageInResult:
        return "undefined, and changed by the fills: garbage in the result";
    case Combination::BeyondFills: {
        ElementSet notFromStack = group.elements;
        for (const TracedElements& traced : evidence.captures.at(report.capture.name).sources)
            if (traced.source.kind == GarbageSource::Kind::Stack)
                notFromStack = notFromStack - traced.elements;
        return notFromStack.empty() ? "undefined, and not changed by the fills: stack garbage, which they cannot reach"
                                    : "undefined, and not changed by the fills, which may not have reached its source";
    }
    case Combination::ChangedOnly:
        if ((group.elements & changedBy(report, [](Cause cause) { return cause == Cause::Uninitialized; })).empty())
            return "defined, yet changed by the fills: memcheck reports an invalid read as an error, and then trusts "
                   "what was read";
        return fmt::format("defined, yet changed by the fills: garbage steered a branch or an index{}",
                           evidence.hiddenCpuFeatures.empty() ? ""
                                                              : ", or is read by CPU code that Valgrind does not run");
    case Combination::NoEffectSeen:
        return "undefined, yet not changed by the fills: no effect seen";
    case Combination::Clean:
        break;
    }
    return found.hasTested(Cause::Uninitialized) ? "defined, and not changed by the fills: clean"
                                                 : "defined; the fills were not tested";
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
        sentences.emplace_back("Your script started other processes. What they hand back counts as defined, and "
                               "other programs run unchecked.");
    return sentences;
}

} // namespace sleuth::memcheck

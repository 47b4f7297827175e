#include "core/model/conditions.h"

#include <fmt/format.h>

#include <vector>

namespace sleuth {
namespace {

std::string contentsOf(Fill fill) {
    switch (fill) {
    case Fill::Nan:
        return "NaN";
    case Fill::Large:
        return "huge numbers";
    case Fill::LargeNegative:
        return "huge negative numbers";
    case Fill::Random:
        return "random bytes";
    default:
        return describe(fill);
    }
}

std::string labelOf(Cause cause, Level level) {
    const CauseWords& words = wordsFor(cause);
    return fmt::format(fmt::runtime(words.levelLabel), isMemoryCause(cause) ? contentsOf(static_cast<Fill>(level))
                                                       : words.levelName    ? words.levelName(level)
                                                                            : std::to_string(level));
}

} // namespace

std::string describe(Fill fill) {
    switch (fill) {
    case Fill::Tagged:
        return "tagged NaN";
    case Fill::Random:
        return "random";
    case Fill::NearOne:
        return "floats near 1";
    case Fill::FloatsBelowOne:
        return "float32 below 1";
    case Fill::DoublesBelowOne:
        return "float64 below 1";
    case Fill::AboveOne:
        return "floats above 1";
    case Fill::Ones:
        return "integer ones";
    case Fill::Ones32:
        return "int32 ones";
    case Fill::Ones16:
        return "int16 ones";
    case Fill::Ones8:
        return "int8 ones";
    default:
        return fmt::format("0x{:02X}", static_cast<unsigned>(fill));
    }
}

Levels::Levels() {
    for (const Cause cause : allCauses)
        (*this)[cause] = wordsFor(cause).pinned;
}

std::string describe(const Conditions& conditions) {
    if (conditions.process == Process::Natural)
        return "natural";
    std::vector<std::string> parts;
    const Fills fills = conditions.fills();
    const bool fillsWholeHeap = fills.fresh != Fill::Zero && fills == wholeHeap(fills.fresh).fills();
    if (fillsWholeHeap)
        parts.push_back("memory filled with " + contentsOf(fills.fresh));
    for (const Cause cause : allCauses)
        if (conditions.levels[cause] != wordsFor(cause).pinned && !(fillsWholeHeap && isMemoryCause(cause)))
            parts.push_back(labelOf(cause, conditions.levels[cause]));
    if (conditions.instruments.reusesBlocks)
        parts.emplace_back("blocks reused");
    if (parts.empty())
        parts.emplace_back("baseline");
    if (conditions.process == Process::Fresh)
        parts.emplace_back("fresh process");
    if (conditions.instruments.jumpingClock != 0)
        parts.emplace_back("jumping clock");
    if (conditions.instruments.takesTurns)
        parts.emplace_back("taking turns");
    if (conditions.instruments.selection && fills != Fills{})
        parts.emplace_back("at some lines only");
    if (const auto& varied = conditions.instruments.variedUses)
        parts.push_back(fmt::format("looking for the line behind {}", wordsFor(varied->cause).name));
    if (conditions.instruments.stepWatch)
        parts.emplace_back("steps watched");
    if (conditions.instruments.compileCheck != CompileCheck::None)
        parts.emplace_back("compiled code checked");
    if (conditions.instruments.cut)
        parts.emplace_back("cut short");
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace sleuth

#include "core/model/conditions.h"

#include <fmt/format.h>

#include <vector>

namespace sleuth {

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
        parts.push_back("whole heap " + describe(fills.fresh));
    for (const Cause cause : allCauses) {
        const CauseWords& words = wordsFor(cause);
        const Level level = conditions.levels[cause];
        if (level != words.pinned && !(fillsWholeHeap && isMemoryCause(cause)))
            parts.push_back(fmt::format(fmt::runtime(words.levelLabel),
                                        words.levelName ? words.levelName(level) : std::to_string(level)));
    }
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
        parts.emplace_back("selected blocks only");
    if (conditions.instruments.stepWatch)
        parts.emplace_back("steps watched");
    if (conditions.instruments.cut)
        parts.emplace_back("cut short");
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace sleuth

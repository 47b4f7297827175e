#include "core/run/conditions.h"

#include <fmt/format.h>

#include <vector>

namespace sleuth {

std::string describe(Fill fill) {
    if (fill == Fill::Tagged)
        return "tagged NaN";
    return fill == Fill::Random ? "random" : fmt::format("0x{:02X}", static_cast<unsigned>(fill));
}

std::string describe(const Conditions& conditions) {
    if (!conditions.savedAs.empty())
        return conditions.savedAs;
    if (conditions.process == Process::Natural)
        return "natural";
    std::vector<std::string> parts;
    const Fills& fills = conditions.fills;
    if (fills.fresh != Fill::Zero && fills.fresh == fills.redZone && fills.fresh == fills.freed) {
        parts.push_back("whole heap " + describe(fills.fresh));
    } else {
        for (const auto& [name, fill] :
             {std::pair{"new blocks ", fills.fresh}, {"red zones ", fills.redZone}, {"freed blocks ", fills.freed}})
            if (fill != Fill::Zero)
                parts.push_back(name + describe(fill));
    }
    if (conditions.seed != 0)
        parts.push_back(fmt::format("seed {}", conditions.seed));
    if (conditions.threads != 1)
        parts.push_back(fmt::format("{} threads", conditions.threads));
    if (conditions.hashSeed != 0)
        parts.push_back(fmt::format("hash seed {}", conditions.hashSeed));
    if (conditions.cpuLevel != CpuLevel::Native)
        parts.emplace_back(conditions.cpuLevel == CpuLevel::Avx2 ? "held to AVX2" : "held to SSE4");
    if (conditions.reusesBlocks)
        parts.emplace_back("blocks reused");
    if (parts.empty())
        parts.emplace_back("baseline");
    if (conditions.process == Process::Fresh)
        parts.emplace_back("fresh process");
    if (conditions.jumpingClock != 0)
        parts.emplace_back("jumping clock");
    if (conditions.selection && fills != Fills{})
        parts.emplace_back("selected blocks only");
    if (conditions.stepWatch)
        parts.emplace_back("steps watched");
    if (conditions.cut)
        parts.emplace_back("cut short");
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace sleuth

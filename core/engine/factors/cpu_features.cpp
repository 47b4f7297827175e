#include "core/engine/factors/factor.h"
#include "core/engine/factors/rounding.h"
#include "core/launch/cpu_level.h"
#include "core/model/catalogue.h"

#include <regex>

namespace sleuth {
namespace {

std::vector<Level> lowerLevels(const Experiment& experiment) {
    std::vector<Level> levels;
    if (experiment.request.variesCpuFeatures)
        for (const CpuLevel level : lowerCpuLevels())
            levels.push_back(static_cast<Level>(level));
    return levels;
}

bool wasHeldToLowerLevels(Experiment& experiment) {
    if (!experiment.request.variesCpuFeatures)
        return false;
    Evidence& evidence = experiment.evidence;
    if (lowerCpuLevels().empty()) {
        evidence.obstacles.push_back(say("cpu-has-no-lower-level"));
        return false;
    }
    if (std::ranges::any_of(experiment.runs(), [](const RunPtr& run) { return run->obeysCpuLevel == false; })) {
        evidence.obstacles.push_back(say("cpu-level-ignored"));
        return false;
    }
    static const std::regex withoutSwitch(R"(1\.1?\d\..*)");
    const auto& libraries = experiment.baseline()->libraries;
    if (libraries.contains("numpy") && std::regex_match(libraries.at("numpy"), withoutSwitch))
        experiment.note(say("numpy-kernels-not-varied"));
    return true;
}

} // namespace

Factor cpuFeaturesFactor() {
    return {.cause = Cause::CpuFeatures,
            .levels = lowerLevels,
            .firstRound = 5,
            .stage = "Holding the libraries to lower instruction sets",
            .needsFreshProcess = true,
            .isRounding = beginsWithinRounding,
            .wasVaried = wasHeldToLowerLevels};
}

} // namespace sleuth

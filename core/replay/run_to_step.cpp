#include "core/replay/run_to_step.h"

#include "core/engine/origins/step_values.h"
#include "core/engine/plan/experiment.h"
#include "core/replay/rerun.h"

namespace sleuth {

std::vector<StepValues> runToStep(const Case& found, const Timeline& timeline, std::uint32_t step,
                                  const std::shared_ptr<WarmServers>& warmServers, const std::stop_token& stop) {
    Rerun rerun(found);
    rerun.request.warmServers = warmServers;
    const std::unique_ptr<Runner> runner = rerun.prepare(stop);
    Lab lab(*runner, 2, stop);
    return fetchStepValues(found, timeline, step, [&](const std::vector<Conditions>& all) {
        return runSideBySide(lab, all, *found.runs.front(), rerun.request.timeoutSeconds);
    });
}

} // namespace sleuth

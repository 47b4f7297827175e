#include "core/present/exports/shown_runs.h"

#include "core/present/heatmap/heatmap.h"
#include "core/tensor/compare.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostPinnedRuns = 4;
constexpr std::size_t mostNaturalRuns = 2;

} // namespace

std::vector<RunPtr> tellingRuns(const Case& found, const CaptureReport& report) {
    const std::string& name = report.capture.name;
    std::vector<RunPtr> runs;
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            for (const RunPtr& run : {finding.example.reference, finding.example.varied})
                if (runs.size() < mostPinnedRuns && std::ranges::count(runs, run) == 0)
                    runs.push_back(run);

    // Then whatever shows a value that none so far does.
    // Garbage that happens to look like the baseline at home is worth seeing too.
    const bool hasGarbage = !report.findings.empty() && isMemoryCause(report.findings.front().cause);
    const auto addNovel = [&](bool natural, std::size_t most) {
        std::vector<RunPtr> alike = natural && hasGarbage ? std::vector<RunPtr>() : runs;
        for (const RunPtr& run : comparableRuns(found)) {
            const Capture* capture = run->find(name);
            if (!capture || (run->conditions.process == Process::Natural) != natural || runs.size() >= most ||
                std::ranges::count(runs, run) > 0)
                continue;
            if (std::ranges::all_of(alike, [&](const RunPtr& shown) {
                    return !shown->find(name) || compareBits(shown->find(name)->value, capture->value).any();
                })) {
                alike.push_back(run);
                runs.push_back(run);
            }
        }
    };
    addNovel(false, mostPinnedRuns - 1);
    addNovel(true, runs.size() + mostNaturalRuns);
    return runs;
}

} // namespace sleuth

#include "core/engine/origins/step_values.h"

#include <algorithm>

namespace sleuth {
namespace {

class KeptValues {
public:
    explicit KeptValues(const StepLog& log) {
        const std::vector<std::uint32_t> turns = turnsIn(log);
        for (const auto& [step, value] : log.values)
            if (step < turns.size())
                byTurn_.try_emplace({log.labelOf(step).turnKey(), turns[step]}, &value);
    }

    [[nodiscard]] std::optional<TensorValue> find(const StepLabel& label, std::uint32_t turn) const {
        const auto kept = byTurn_.find({label.turnKey(), turn});
        return kept == byTurn_.end() ? std::nullopt : std::optional(*kept->second);
    }

private:
    std::map<std::pair<decltype(StepLabel().turnKey()), std::uint32_t>, const TensorValue*> byTurn_;
};

} // namespace

RunPtr runNumbered(const Case& found, int number) {
    const auto run = std::ranges::find(found.runs, number, &Run::number);
    return run == found.runs.end() ? nullptr : *run;
}

std::vector<StepValues> fetchStepValues(const Case& found, const Timeline& timeline, std::uint32_t step,
                                        const MakeRuns& makeRuns) {
    const std::vector<Timeline::Entry> entries = timeline.readEntries();
    const auto [first, end] = stepsAround(step, entries.size());
    StepWatch watch{.endsAfterWanted = true};
    for (std::uint32_t index = first; index < end; ++index) {
        const StepLabel& label = timeline.labels[entries[index].label];
        watch.wanted.push_back({label.name, label.at.line, label.module, label.phase, entries[index].turn,
                                index == step ? UINT64_MAX : mostElementsOfNeighbour});
        watch.endsAfterWanted &= label.process.empty();
    }
    std::vector<Conditions> conditions;
    for (const int number : {timeline.watchedRun, timeline.referenceRun}) {
        const RunPtr run = runNumbered(found, number);
        if (!run)
            break;
        conditions.push_back(run->conditions);
        conditions.back().instruments.stepWatch = watch;
    }
    if (conditions.empty())
        return {};
    const std::vector<RunPtr> runs = makeRuns(conditions);
    const KeptValues ours(runs.front()->log);
    const KeptValues theirs(runs.back()->log);
    std::vector<StepValues> values;
    for (std::uint32_t index = first; index < end; ++index) {
        const StepLabel& label = timeline.labels[entries[index].label];
        if (const std::optional<TensorValue> value = ours.find(label, entries[index].turn))
            values.push_back({index, *value, runs.size() > 1 ? theirs.find(label, entries[index].turn) : std::nullopt});
    }
    return values;
}

} // namespace sleuth

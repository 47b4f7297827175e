#include "core/compare/step_pairs.h"

#include <algorithm>

namespace sleuth {
namespace {

/// One statement or capture, or operators that follow each other at one line and in one module.
struct Stretch {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

using StretchKey = std::tuple<StepLabel::Kind, std::string, SourceLine, StepLabel::Phase>;

/// A torch that shows no operators shows no module or phase either, so a statement goes by its name.
StretchKey stretchKeyOf(const StepLabel& label) {
    return label.kind == StepLabel::Kind::Operator ? StretchKey{label.kind, label.module, label.at, label.phase}
                                                   : StretchKey{label.kind, label.name, label.at, {}};
}

std::map<StretchKey, std::vector<Stretch>> stretchesOf(const StepLog& log) {
    std::map<StretchKey, std::vector<Stretch>> all;
    std::vector<std::vector<Stretch>*> ofLabel(log.labels.size());
    std::ranges::transform(log.labels, ofLabel.begin(),
                           [&](const StepLabel& label) { return &all[stretchKeyOf(label)]; });
    for (std::uint32_t step = 0; step < log.steps.size(); ++step) {
        const StepLabel& label = log.labelOf(step);
        // Which worker gets which task is up to chance.
        if (label.kind == StepLabel::Kind::Text || label.process == "a worker")
            continue;
        std::vector<Stretch>& turns = *ofLabel[log.steps[step].label];
        if (label.kind == StepLabel::Kind::Operator && !turns.empty() && turns.back().end == step)
            ++turns.back().end;
        else
            turns.push_back({step, step + 1});
    }
    return all;
}

/// Sorts what a stretch hands on by the step that reads it next.
class Outputs {
public:
    using Reader = std::tuple<std::string_view, SourceLine, std::string_view>;

    explicit Outputs(const StepLog& log) : log_(log), readers_(log.steps.size()) {
        for (std::uint32_t step = 0; step < log.steps.size(); ++step)
            for (const std::uint32_t source : log.sourcesOf(step))
                readers_[source].push_back(step);
    }

    [[nodiscard]] std::map<Reader, std::vector<std::uint32_t>> of(Stretch stretch) const {
        std::map<Reader, std::vector<std::uint32_t>> outputs;
        for (std::uint32_t step = stretch.begin; step < stretch.end; ++step) {
            if (const auto next = std::ranges::lower_bound(readers_[step], stretch.end); next != readers_[step].end()) {
                const StepLabel& reader = log_.labelOf(*next);
                outputs[{reader.name, reader.at, reader.module}].push_back(step);
            }
        }
        return outputs;
    }

private:
    const StepLog& log_;
    std::vector<std::vector<std::uint32_t>> readers_;
};

class Pairer {
public:
    Pairer(const StepLog& older, const StepLog& newer) : older_(older), newer_(newer) {}

    void add(Stretch old, Stretch fresh, bool isFirstTurn) {
        const auto stepsOf = [](const StepLog& log, Stretch stretch) {
            return std::span(log.steps).subspan(stretch.begin, stretch.end - stretch.begin);
        };
        const auto hasSameName = [this](const Step& one, const Step& other) {
            return older_.labels[one.label].name == newer_.labels[other.label].name;
        };
        if (std::ranges::equal(stepsOf(older_, old), stepsOf(newer_, fresh), hasSameName)) {
            const bool areOperators = newer_.labelOf(fresh.begin).kind == StepLabel::Kind::Operator;
            for (std::uint32_t step = fresh.begin; step < fresh.end; ++step)
                link(step, {old.begin + (step - fresh.begin), areOperators, isFirstTurn});
            return;
        }
        const auto theirs = olderOutputs_.of(old);
        for (const auto& [reader, ours] : newerOutputs_.of(fresh))
            if (const auto twins = theirs.find(reader); twins != theirs.end() && twins->second.size() == ours.size())
                for (std::size_t index = 0; index < ours.size(); ++index)
                    link(ours[index], {twins->second[index], false, isFirstTurn});
        linkEqualBits(old, fresh);
    }

    [[nodiscard]] StepPairs take() { return std::move(pairs_); }

private:
    /// A weight, say, that both made alike among other operators, and that other operators go on to read.
    void linkEqualBits(Stretch old, Stretch fresh) {
        std::multimap<std::uint64_t, std::uint32_t> unlinked;
        for (std::uint32_t step = old.end; step-- > old.begin;)
            if (pairs_.inNewer[step] == StepPairs::none)
                unlinked.emplace(older_.steps[step].digest, step);
        for (std::uint32_t step = fresh.end; step-- > fresh.begin;) {
            const auto [twin, end] = unlinked.equal_range(newer_.steps[step].digest);
            if (twin != end && pairs_.inOlder[step].step == StepPairs::none) {
                link(step, {twin->second});
                unlinked.erase(twin);
            }
        }
    }

    void link(std::uint32_t step, StepPairs::Twin twin) {
        pairs_.inOlder[step] = twin;
        pairs_.inNewer[twin.step] = step;
    }

    const StepLog& older_;
    const StepLog& newer_;
    Outputs olderOutputs_{older_};
    Outputs newerOutputs_{newer_};
    StepPairs pairs_{std::vector<StepPairs::Twin>(newer_.steps.size()),
                     std::vector(older_.steps.size(), StepPairs::none)};
};

} // namespace

StepPairs pairSteps(const StepLog& older, const StepLog& newer) {
    Pairer pairer(older, newer);
    auto olderStretches = stretchesOf(older);
    for (const auto& [key, ours] : stretchesOf(newer)) {
        const std::vector<Stretch>& theirs = olderStretches[key];
        if (std::get<StepLabel::Kind>(key) == StepLabel::Kind::Operator && theirs.size() != ours.size())
            continue;
        for (std::size_t turn = 0; turn < std::min(ours.size(), theirs.size()); ++turn)
            pairer.add(theirs[turn], ours[turn], turn == 0);
    }
    return pairer.take();
}

} // namespace sleuth

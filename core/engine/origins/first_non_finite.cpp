#include "core/engine/origins/first_non_finite.h"

#include "core/engine/origins/step_origin.h"
#include "core/model/catalogue.h"
#include "core/tensor/non_finite.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace sleuth {
namespace {

constexpr std::size_t mostMakersTried = 4;

/// One watched run, and the way of its first computed NaN or inf to a result.
class NonFinitePath {
public:
    /// If `shown` is given, only that result counts.
    NonFinitePath(Experiment& experiment, const ScannedRun& failing, bool isNeverMeant,
                  const std::vector<SourceLine>& mended, const StepLabel* shown)
        : steps(experiment.once(failing.run->conditions.with(
              {.stepWatch =
                   StepWatch{.keepsValues = mended.empty(), .findsNonFinite = true, .mendedLines = mended}}))) {
        const StepLog& log = steps.log();
        const unsigned making = Step::Makes | Step::SpoilsInfinity | (isNeverMeant ? unsigned{Step::Appears} : 0U);
        Marks isMaker;
        for (const Step& step : log.steps)
            isMaker.push_back(step.hasAny(making));
        computed = steps.downstreamOf(isMaker);
        std::set<std::string_view> names;
        for (const auto& [name, elements] : failing.captures)
            names.insert(nameWithoutTurn(name));
        for (std::uint32_t index = 0; index < computed.size() && !result; ++index)
            if (const StepLabel& label = log.labelOf(index);
                computed[index] && steps.marks()[index] && label.isResult())
                if (shown ? label.name == shown->name && label.at == shown->at
                          : label.kind == StepLabel::Kind::Text || names.contains(label.name))
                    result = index;
        // An overflow comes before the `inf / inf` that it leads to.
        for (const std::uint32_t step : result ? steps.feeding(*result) : std::vector<std::uint32_t>())
            if (isMaker[step] && (!computed[step] || log.steps[step].hasAny(Step::Makes)) &&
                !hasMakerAt(log.labelOf(step).at))
                makers.push_back(step);
    }

    [[nodiscard]] bool hasMakerAt(const SourceLine& at) const {
        return std::ranges::any_of(makers, [&](std::uint32_t step) { return steps.log().labelOf(step).at == at; });
    }

    [[nodiscard]] std::vector<SourceLine> linesOfMakers() const {
        std::vector<SourceLine> lines(makers.size());
        std::ranges::transform(makers, lines.begin(), [&](std::uint32_t step) { return steps.log().labelOf(step).at; });
        return lines;
    }

    /// In the captures that were sighted, and in the text.
    [[nodiscard]] std::uint64_t countShown(const ScannedRun& failing) const {
        std::uint64_t count = 0;
        for (const auto& [name, elements] : failing.captures) {
            if (const Capture* capture = steps.run().find(name)) {
                const NonFiniteElements found = findNonFinite(capture->value);
                count += (found.nan | found.infinite).count();
            }
        }
        for (std::uint32_t index = 0; index < steps.marks().size(); ++index)
            count += steps.marks()[index] && steps.log().labelOf(index).kind == StepLabel::Kind::Text ? 1 : 0;
        return count;
    }

    MarkedSteps steps;
    Marks computed;
    std::optional<std::uint32_t> result;
    /// The first at each line.
    std::vector<std::uint32_t> makers;
};

Message tellMakers(const NonFinitePath& path) {
    std::vector<std::string> makers;
    for (const std::uint32_t step : std::span(path.makers).first(std::min(path.makers.size(), mostMakersTried)))
        makers.push_back(nameStep(path.steps.log().labelOf(step)) + " " + placeStep(path.steps.log(), step));
    return say("non-finite-has-several-makers", fmt::format("{}", fmt::join(makers, "; ")));
}

void blameMaker(const NonFinitePath& path, std::uint32_t maker, std::uint32_t result, FirstNonFinite& first) {
    const StepLog& log = path.steps.log();
    const StepLabel& label = log.labelOf(maker);
    const std::string how = log.explanations.contains(maker) ? log.explanations.at(maker) : "";
    Origin origin = originAtStep(Cause::NonFinite, path.steps, maker, result);
    origin.explanation =
        fmt::format("The NaN or inf begins {}{}{}.", origin.allocated.op.empty() ? "" : "in " + nameStep(label) + ", ",
                    placeStep(log, maker), how.empty() ? "" : ": " + how);
    if (origin.culprit && !label.gradientOf.empty())
        origin.culprit->hint = "The value on this line is finite there and its gradient is not, so keep its input away "
                               "from that point, as with `clamp` or a small epsilon.";
    else if (origin.culprit && log.steps[maker].hasAny(Step::Makes) && log.steps[maker].iteration > 0)
        origin.culprit->hint = "Earlier iterations passed this line, so look at what has changed since: a value that "
                               "reached 0, or weights that grew, as under too high a learning rate.";
    const std::string kind = how.substr(0, how.find(", "));
    first.summary = kind.empty() ? nameStep(label) : label.gradientOf.empty() ? kind : kind + " in " + nameStep(label);
    first.summary += " " + placeStep(log, maker);
    first.origin = std::make_shared<const Origin>(std::move(origin));
}

} // namespace

FirstNonFinite findFirstNonFinite(Experiment& experiment, const ScannedRun& failing, bool isNeverMeant) {
    const NonFinitePath path(experiment, failing, isNeverMeant, {}, nullptr);
    if (path.steps.log().isCut)
        experiment.note(say("timeline-cut"));
    FirstNonFinite first{.whyNone = say("non-finite-maker-unseen")};
    first.wasSeenWhole = !path.steps.log().isCut && path.steps.run().outcome.sameAs(failing.run->outcome) &&
                         (path.result || path.countShown(failing) > 0 || failing.captures.empty());
    if (!path.result || path.makers.empty())
        return first;
    const auto mending = [&](const std::vector<SourceLine>& lines) {
        return NonFinitePath(experiment, failing, isNeverMeant, lines, &path.steps.log().labelOf(*path.result));
    };
    // What flows toward a result may be masked out on the way, while the script puts a NaN there on purpose.
    const NonFinitePath cured = mending(path.linesOfMakers());
    if (!cured.result && cured.countShown(failing) >= path.countShown(failing))
        return first;

    first.isComputed = true;
    first.captures = path.steps.capturesAmong(path.computed);
    // A later line may overflow in their place, which clears none of them. But each must have been mended.
    const bool areMended =
        std::ranges::none_of(path.linesOfMakers(), std::bind_front(&NonFinitePath::hasMakerAt, &cured));
    for (std::size_t index = 0; areMended && index < std::min(path.makers.size(), mostMakersTried); ++index) {
        std::vector<SourceLine> others = path.linesOfMakers();
        const SourceLine own = others[index];
        std::erase(others, own);
        if (!others.empty()) {
            const NonFinitePath alone = mending(others);
            if (!alone.hasMakerAt(own) ||
                std::ranges::any_of(others, std::bind_front(&NonFinitePath::hasMakerAt, &alone)))
                continue;
        }
        blameMaker(path, path.makers[index], *path.result, first);
        return first;
    }
    first.whyNone = tellMakers(path);
    return first;
}

} // namespace sleuth

#include "ui/state/step_browser.h"

#include "core/replay/run_to_step.h"
#include "ui/support/plain_text.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr int millisecondsAStep = 450;
constexpr int millisecondsBeforeFetching = 120;

const StepValues* valuesAmong(const std::vector<StepValues>& all, std::uint32_t step) {
    const auto values = std::ranges::find(all, step, &StepValues::step);
    return values == all.end() ? nullptr : &*values;
}

} // namespace

StepBrowser::StepBrowser(Selection& selection, std::shared_ptr<WarmServers> warmServers, std::function<bool()> mayRun)
    : selection_(selection), warmServers_(std::move(warmServers)), mayRun_(std::move(mayRun)) {
    playing_.setInterval(millisecondsAStep);
    settling_.setInterval(millisecondsBeforeFetching);
    settling_.setSingleShot(true);
    connect(&playing_, &QTimer::timeout, this, &StepBrowser::playOn);
    connect(&settling_, &QTimer::timeout, this, &StepBrowser::fetch);
    connect(&selection, &Selection::changed, this, &StepBrowser::followSelection);
    connect(&fetching_, &Worker::runningChanged, this, &StepBrowser::activityChanged);
    connect(&fetching_, &Worker::failed, this, [this](const Message& why) {
        setPlaying(false);
        showAbsence("The run for this step's values failed. " + sentenceFor(why));
    });
}

void StepBrowser::followSelection() {
    if (selection_.step())
        return;
    wasMoved_ = false;
    comparing_.cancel();
    endFetching();
    setPlaying(false);
    if (selection_.story() == story_) {
        position_ = steps_ ? story_.timeline->source : 0;
        return emit moved();
    }
    story_ = selection_.story();
    reading_.cancel();
    adopt(nullptr, nullptr);
    if (!story_.timeline)
        return;
    const auto read = [this, story = story_,
                       leading = selection_.report()](const std::stop_token&) -> LatestJob::Delivery {
        const auto steps = std::make_shared<const StepIndex>(story);
        return [this, steps, chart = std::make_shared<const Chart>(makeChart(*steps)),
                opening = openingStep(story, leading)] {
            adopt(steps, chart);
            // Memcheck's layer is of the captures.
            if (opening && !selection_.isChosenByUser() && !story_.found->memcheck)
                go(*opening, true);
        };
    };
    reading_.start(read, [](const QString& why) { qWarning("The timeline cannot be shown: %s", qPrintable(why)); });
}

void StepBrowser::adopt(const std::shared_ptr<const StepIndex>& steps, const std::shared_ptr<const Chart>& chart) {
    steps_ = steps;
    chart_ = chart;
    position_ = steps ? story_.timeline->source : 0;
    fetched_.clear();
    withoutValue_.clear();
    emit storyChanged();
    emit moved();
}

void StepBrowser::go(std::uint32_t step, bool isOpening) {
    isOpening_ = isOpening;
    position_ = step;
    wasMoved_ = true;
    endFetching();
    present();
    emit moved();
}

void StepBrowser::move(bool backwards, bool toMarked) {
    setPlaying(false);
    if (!wasMoved_)
        return go(position_);
    if (toMarked) {
        if (const auto marked = backwards ? steps_->previousMarked(position_) : steps_->nextMarked(position_ + 1))
            go(*marked);
    } else if (backwards ? position_ > 0 : position_ + 1 < steps_->size()) {
        go(backwards ? position_ - 1 : position_ + 1);
    }
}

void StepBrowser::setPlaying(bool playing) {
    if (playing == isPlaying())
        return;
    playing ? playing_.start() : playing_.stop();
    if (playing && (!wasMoved_ || !steps_->nextMarked(position_ + 1)))
        go(story_.timeline->source);
    emit activityChanged();
}

void StepBrowser::playOn() {
    if (isFetching())
        return;
    if (const auto next = steps_->nextMarked(position_ + 1))
        go(*next);
    else
        setPlaying(false);
}

void StepBrowser::stop() {
    setPlaying(false);
    if (!isFetching())
        return;
    endFetching();
    showAbsence("The run for this step's values was stopped. Pick the step again to start another.");
}

void StepBrowser::endFetching() {
    settling_.stop();
    fetching_.abandon();
}

void StepBrowser::present() {
    const Timeline& timeline = *story_.timeline;
    const StepValues* kept = valuesAmong(timeline.kept, position_);
    if (const StepValues* values = kept ? kept : valuesAmong(fetched_, position_)) {
        const auto compare = [this, steps = steps_, values = *values,
                              isOpening = isOpening_](const std::stop_token&) -> LatestJob::Delivery {
            const StepLabel& label = steps->labelOf(values.step);
            return [this, step = ShownStep{values.step, label.at, {}, isOpening},
                    shown = std::make_shared<const Case>(caseOfStep(steps->story(), label, values))] {
                selection_.showStep(step, shown);
            };
        };
        comparing_.start(compare, [this](const QString& why) { showAbsence("Nothing to draw: " + why + "."); });
    } else if (timeline.endsInCrash && position_ == timeline.source) {
        showAbsence("This call crashed, so it gave no value. The steps before it made its inputs.");
    } else if (withoutValue_.contains(position_)) {
        showAbsence("This step gives no tensor or number, or a new run did not come to it.");
    } else if (!mayRun_()) {
        showAbsence(
            "A saved case keeps values only around the step where the fault begins. Run it again to see the others.");
    } else {
        settling_.start();
        showAbsence("Running the script up to this step…");
    }
}

void StepBrowser::showAbsence(const QString& why) {
    comparing_.cancel();
    selection_.showStep({position_, steps_->labelOf(position_).at, why}, nullptr);
}

void StepBrowser::fetch() {
    fetching_.launch([this, story = story_, step = position_, servers = warmServers_](const Worker::Report&,
                                                                                      const std::stop_token& stop) {
        return [this, step, values = runToStep(*story.found, *story.timeline, step, servers, stop)] {
            fetched_ = values;
            if (!valuesAmong(fetched_, step))
                withoutValue_.insert(step);
            present();
        };
    });
}

} // namespace sleuth

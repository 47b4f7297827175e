#include "ui/timeline/timeline_panel.h"

#include "ui/state/current_case.h"
#include "ui/support/command.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"
#include "ui/support/rich_label.h"
#include "ui/timeline/chart_view.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace sleuth {
namespace {

/// What the step did in the timeline's runs, and whether the runs that fetched its values agree.
QString stateOfStep(const StepIndex& steps, std::uint32_t step, const CaptureReport* values) {
    const bool isMarked = steps[step].isMarked != 0;
    const Story& story = steps.story();
    if (!story.origin)
        return isMarked ? " It crashes." : "";
    const QString state = isMarked                            ? QString(" It %1").arg(story.markedVerb())
                          : story.timeline->referenceRun == 0 ? " It is finite"
                                                              : " It is the same in both runs";
    const bool disagrees = values != nullptr && values->findings.empty() == isMarked;
    return state + (disagrees ? ", though not in the new runs that got its values." : ".");
}

} // namespace

TimelinePanel::TimelinePanel(CurrentCase& current, QWidget& owner)
    : current_(current), sentence_(new RichLabel("timelineSentence")), chart_(new ChartView), header_(new QHBoxLayout),
      menu_(new QMenu("&Timeline", this)) {
    setObjectName("timeline");
    setFocusProxy(chart_);
    header_->setSpacing(0);
    header_->addWidget(sentence_, 1);
    addCommands(owner);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addLayout(header_);
    layout->addWidget(chart_, 1);

    StepBrowser& browser = current.stepBrowser;
    connect(sentence_, &RichLabel::lineChosen, this, &TimelinePanel::lineChosen);
    connect(&browser, &StepBrowser::storyChanged, this, &TimelinePanel::showStory);
    connect(&browser, &StepBrowser::moved, this, &TimelinePanel::showPosition);
    connect(&current.selection, &Selection::changed, this, &TimelinePanel::showPosition);
    connect(chart_, &ChartView::picked, this, [&browser](std::uint32_t step) {
        browser.setPlaying(false);
        browser.go(step);
    });
    showStory();
}

void TimelinePanel::addButton(QWidget* button) {
    header_->addWidget(button);
}

void TimelinePanel::addCommands(QWidget& owner) {
    StepBrowser& browser = current_.stepBrowser;
    const auto add = [&](UserCommand command, const char* picture, std::function<void()> perform) {
        command.iconName = picture;
        QAction* action = addCommand(owner, command, std::move(perform));
        menu_->addAction(action);
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::NoFocus);
        addButton(button);
        return action;
    };
    const auto move = [&browser](bool backwards, bool toMarked) {
        return [&browser, backwards, toMarked] { browser.move(backwards, toMarked); };
    };
    add({"firstBadStep", "Where it &begins", "F6", "Show the step at which the fault begins"}, "my_location",
        [&browser] {
            browser.setPlaying(false);
            browser.go(browser.steps()->timeline().source);
        });
    add({"previousBadStep", "Previous bad step", "Shift+F8", "Go back to the last step that the fault has reached"},
        "first_page", move(true, true));
    add({"previousStep", "P&revious step", "Shift+F7", "Go back one step"}, "chevron_left", move(true, false));
    QAction* play = add({"playTimeline", "&Play", "F9", "Watch the fault spread, one bad step after another"},
                        "play_arrow", [&browser] { browser.setPlaying(!browser.isPlaying()); });
    add({"nextStep", "&Next step", "F7", "Go on one step"}, "chevron_right", move(false, false));
    add({"nextBadStep", "Next bad &step", "F8", "Go on to the next step that the fault has reached"}, "last_page",
        move(false, true));
    for (const bool backwards : {false, true})
        addCommand(*chart_, {.keys = backwards ? "Left" : "Right"}, move(backwards, false));
    connect(&browser, &StepBrowser::activityChanged, this, [&browser, play] {
        play->setIcon(icon(browser.isPlaying() ? "pause" : "play_arrow"));
        play->setText(browser.isPlaying() ? "&Pause" : "&Play");
    });
}

void TimelinePanel::showStory() {
    const StepBrowser& browser = current_.stepBrowser;
    chart_->setChart(browser.steps(), browser.chart());
    sentence_->setCase(browser.steps() ? browser.steps()->story().found.get() : nullptr);
    for (QAction* action : menu_->actions() + chart_->actions())
        action->setEnabled(browser.steps() != nullptr);
    showPosition();
}

void TimelinePanel::showPosition() {
    const StepBrowser& browser = current_.stepBrowser;
    if (!browser.steps())
        return sentence_->setWords({});
    const StepIndex& steps = *browser.steps();
    chart_->setPosition(browser.position());
    const std::optional<ShownStep>& shown = current_.selection.step();
    if (!shown || shown->number == steps.timeline().source)
        return sentence_->setWords(fromUtf8(steps.summary()));
    if (shown->isOpening)
        return sentence_->setWords(fromUtf8(steps.summary() + " Below is the tensor as " + describe(shown->at) +
                                            " leaves it, before the fault spreads."));
    sentence_->setWords(QString("Step %1 of %2: ").arg(shown->number + 1).arg(steps.size()) +
                        fromUtf8(steps.describeStep(shown->number)) + "." +
                        stateOfStep(steps, shown->number, current_.selection.report()));
}

} // namespace sleuth

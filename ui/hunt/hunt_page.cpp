#include "ui/hunt/hunt_page.h"

#include "ui/hunt/hunt_form.h"
#include "ui/hunt/hunt_lists.h"
#include "ui/hunt/hunt_map.h"
#include "ui/hunt/hunt_runner.h"
#include "ui/panels/verdict_banner.h"
#include "ui/support/plain_text.h"

#include <QAction>
#include <QDir>
#include <QLabel>
#include <QProgressBar>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr int barWidth = 200;

QString withTilde(const QString& path) {
    const QString home = QDir::homePath();
    return path.startsWith(home + "/") ? "~" + path.mid(home.size()) : path;
}

QString factsOf(const HuntView& view) {
    const std::uint64_t refused = view.summary.refused;
    const std::string others = describeCount(refused, "other call") + " raised an error, and tested nothing. ";
    return fromUtf8(refused > 0 ? others : "") + "The interpreter is " + withTilde(fromUtf8(view.hunt.python)) + ".";
}

} // namespace

HuntPage::HuntPage(HuntRunner& runner, QAction* start, QAction* stop, QAction* resume)
    : runner_(runner), form_(new HuntForm), bar_(new QProgressBar), progress_(plainLabel("huntProgress")),
      folder_(plainLabel("huntFolder")), banner_(new VerdictBanner("hunt")), map_(new HuntMap), lists_(new HuntLists) {
    auto* controls = new QHBoxLayout;
    for (QAction* action : {start, stop, resume}) {
        auto* button = new QToolButton;
        button->setObjectName(action->objectName());
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        controls->addWidget(button);
    }
    bar_->setObjectName("huntBar");
    bar_->setMaximumWidth(barWidth);
    for (QLabel* label : {progress_, folder_})
        label->setWordWrap(false);
    // Or each new stage would move the folder's name.
    progress_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    controls->addWidget(bar_, 1);
    controls->addWidget(progress_, 1);
    controls->addWidget(folder_);

    auto* columns = new QSplitter;
    columns->setHandleWidth(8);
    columns->addWidget(map_);
    columns->addWidget(lists_);
    columns->setSizes({6200, 3800});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 0);
    layout->addWidget(form_);
    layout->addLayout(controls);
    layout->addWidget(banner_);
    layout->addWidget(columns, 1);

    connect(&runner, &HuntRunner::changed, this, &HuntPage::showState);
    connect(&runner, &HuntRunner::located, this, [this] { form_->take(runner_.view()->hunt.settings); });
    connect(form_, &HuntForm::submitted, start, &QAction::trigger);
    connect(map_, &HuntMap::cellChosen, lists_, &HuntLists::selectHitOf);
    connect(map_, &HuntMap::cellActivated, this, [this](const Cell& cell) {
        if (lists_->selectHitOf(cell))
            lists_->activateHit();
    });
    connect(lists_, &HuntLists::cellWanted, map_, &HuntMap::reveal);
    connect(lists_, &HuntLists::hitActivated, this, &HuntPage::hitActivated);
    showState();
}

void HuntPage::showState() {
    if (std::exchange(shown_, runner_.view()) != shown_) {
        lists_->setView(shown_);
        map_->setView(shown_);
    }
    if (runner_.busy() && form_->isAncestorOf(window()->focusWidget()))
        map_->setFocus();
    form_->setEnabled(!runner_.busy());
    setFocusProxy(shown_ || runner_.busy() ? static_cast<QWidget*>(map_) : form_);
    showVerdict();
    showProgress();
}

void HuntPage::showVerdict() {
    using Tone = VerdictBanner::Tone;
    const QString& problem = runner_.problem();
    banner_->setRemark(shown_ && !problem.isEmpty() ? "⚠ " + problem : QString());
    if (!shown_ && !problem.isEmpty())
        return banner_->announce(Tone::Doubt, "No hunt", problem, {});
    if (runner_.activity() == HuntRunner::Activity::Reading)
        return banner_->showReading();
    if (!shown_)
        return banner_->announce(Tone::Waiting, runner_.busy() ? "Hunting" : "Not started",
                                 "A hunt calls torch's operators while unused memory holds garbage, to find bugs that "
                                 "nobody has reported yet.",
                                 "It uses the Python in the toolbar. Each hit becomes a short script, which opens as a "
                                 "case.");
    const QString facts = factsOf(*shown_);
    const QString reason = fromUtf8(shown_->summary.reason);
    if (runner_.busy())
        banner_->announce(shown_->hunt.hits.empty() ? Tone::Waiting : Tone::Fault, "Hunting", reason, facts);
    else if (shown_->summary.verdict == HuntVerdict::Found)
        banner_->announce(Tone::Fault, "Found", reason, facts);
    else if (shown_->summary.verdict == HuntVerdict::NothingFound)
        banner_->announce(Tone::Calm, "Nothing found", reason, facts);
    else
        banner_->announce(Tone::Doubt, "Inconclusive", reason, facts);
}

void HuntPage::showProgress() {
    bar_->setVisible(shown_ || runner_.busy());
    bar_->setRange(0, shown_ ? std::max(static_cast<int>(shown_->hunt.cells.size()), 1) : 0);
    bar_->setValue(shown_ ? static_cast<int>(shown_->summary.cellsDone) : 0);
    const std::optional<double> work = shown_ ? shown_->summary.secondsLeft : std::nullopt;
    progress_->setText(runner_.canResume() && work
                           ? "Resume does the rest: about " + fromUtf8(describeDuration(*work)) + " on one core."
                           : runner_.progress());
    const QString& path = runner_.path();
    folder_->setText(path.isEmpty() ? "Hunts are kept in " + withTilde(HuntRunner::home())
                                    : "Kept in " + withTilde(path));
}

} // namespace sleuth

#include "ui/prints/prints_panel.h"

#include "core/prints/overview.h"
#include "ui/prints/options_bar.h"
#include "ui/prints/overview_view.h"
#include "ui/prints/pattern_view.h"
#include "ui/prints/sheet_view.h"
#include "ui/support/plain_text.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QLabel>
#include <QRadioButton>
#include <QStackedWidget>

#include <algorithm>

namespace sleuth {
namespace {

/// Lower than in the terminal: laying out a longer text would hold up the window.
constexpr std::uint64_t mostNumbers = 20'000;
constexpr std::size_t mostCapturesInOverview = 300;

/// A sheet points into its case.
struct HeldSheets {
    CasePtr found;
    std::vector<PrintSheet> sheets;
};

} // namespace

PrintsPanel::PrintsPanel(Selection& selection, std::function<bool()> ranHere)
    : selection_(selection), ranHere_(std::move(ranHere)), views_(new QButtonGroup(this)),
      bar_(new PrintOptionsBar(makeViewButtons())), message_(plainLabel("printsMessage")), sheet_(new SheetView),
      overview_(new OverviewView), pages_(new QStackedWidget) {
    setObjectName("prints");
    // It must not widen its neighbours in a stack of tabs.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    message_->setAlignment(Qt::AlignCenter);
    for (QWidget* page : std::initializer_list<QWidget*>{message_, sheet_, overview_})
        pages_->addWidget(page);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addWidget(bar_);
    layout->addWidget(pages_, 1);

    connect(&selection, &Selection::changed, this, &PrintsPanel::follow);
    connect(views_, &QButtonGroup::idClicked, this, &PrintsPanel::refresh);
    connect(sheet_, &SheetView::picked, &selection, &Selection::pick);
    connect(overview_, &OverviewView::captureChosen, this, &PrintsPanel::openCapture);
    connect(bar_, &PrintOptionsBar::changed, this, [this] {
        current_ = {};
        refresh();
    });
}

QWidget* PrintsPanel::makeViewButtons() {
    auto* buttons = new QWidget;
    auto* layout = new QHBoxLayout(buttons);
    layout->setContentsMargins(0, 0, 0, 0);
    for (const auto& [view, name, text] : {std::tuple(OneCapture, "printOne", "The selected capture"),
                                           {AllCaptures, "printAll", "Overview of all captures"}}) {
        auto* button = new QRadioButton(text);
        button->setObjectName(name);
        button->setChecked(view == OneCapture);
        views_->addButton(button, view);
        layout->addWidget(button);
    }
    return buttons;
}

void PrintsPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void PrintsPanel::follow(Selection::Scope scope) {
    if (scope != Selection::Scope::Element)
        current_[OneCapture] = false;
    if (scope == Selection::Scope::Capture)
        views_->button(OneCapture)->setChecked(true);
    if (scope == Selection::Scope::Case) {
        current_[AllCaptures] = false;
        const CasePtr& found = selection_.found();
        if (found && std::exchange(scenarioName_, found->scenario.name) != found->scenario.name)
            views_->button(isAboutPrints(found->scenario) ? AllCaptures : OneCapture)->setChecked(true);
    }
    if (scope != Selection::Scope::Element)
        refresh();
    else if (isVisible() && current_[OneCapture])
        sheet_->showPicked(selection_.element());
}

void PrintsPanel::openCapture(const QString& name) {
    for (const CaptureReport& report : selection_.found()->captures)
        if (fromUtf8(report.capture.name) == name)
            return selection_.showCapture(report);
}

void PrintsPanel::showMessage(const QString& message) {
    message_->setText(message);
    pages_->setCurrentWidget(message_);
}

void PrintsPanel::refresh() {
    job_.cancel();
    if (!isVisible())
        return;
    const auto view = static_cast<View>(views_->checkedId());
    if (!selection_.report())
        return showMessage("There is no capture to print.");
    if (bar_->printers().empty())
        return showMessage("Choose at least one under Printers.");
    if (!current_.at(view))
        return view == OneCapture ? printOne() : printAll();
    pages_->setCurrentWidget(view == OneCapture ? static_cast<QWidget*>(sheet_) : overview_);
    sheet_->showPicked(view == OneCapture ? selection_.element() : std::nullopt);
}

PrintPlan PrintsPanel::plan() {
    std::vector<std::string> pythons = bar_->furtherPythons();
    const std::string own = ranHere_() ? selection_.found()->environment.python : "";
    std::erase(pythons, own);
    pythons.insert(pythons.begin(), own);
    std::vector<std::shared_ptr<PrintHost>> hosts;
    for (const std::string& python : pythons) {
        const auto warm = std::ranges::find(hosts_, python, &PrintHost::python);
        hosts.push_back(warm != hosts_.end() ? *warm : std::make_shared<PrintHost>(python));
    }
    hosts_ = hosts;
    return {hosts, bar_->printers(), bar_->options(), {.numbers = mostNumbers}};
}

bool PrintsPanel::takesKeptPrints() const {
    return bar_->options() == PrintOptions() && bar_->printers() == PrintPlan().printers &&
           bar_->furtherPythons().empty();
}

void PrintsPanel::printOne() {
    const PrintSubject subject{selection_.report(), selection_.run(), selection_.reference()};
    if (!subject.valueIn(subject.run))
        return showMessage("This run did not capture it. Choose another in the heatmap's strip of runs.");
    showMessage("Printing…");
    const auto work = [this, found = selection_.shown(), subject, plan = plan(),
                       takesKept = takesKeptPrints()](const std::stop_token& stop) -> LatestJob::Delivery {
        const auto held = std::make_shared<HeldSheets>(HeldSheets{
            found, sheetsOf({&subject, 1}, takesKept ? found->prints : std::span<const KeptPrint>(), plan, stop)});
        const std::shared_ptr<const PrintSheet> sheet(held, held->sheets.data());
        const auto pattern = sheet->value.isSparse()
                                 ? patternOf(sheet->value, PatternView::mostCells, PatternView::mostCells)
                                 : std::nullopt;
        return [this, sheet, pattern] {
            current_[OneCapture] = true;
            pages_->setCurrentWidget(sheet_);
            sheet_->showSheet(sheet, pattern);
            sheet_->showPicked(selection_.element());
        };
    };
    job_.start(work, [this](const QString& why) { showMessage("It cannot be printed: " + why); });
}

void PrintsPanel::printAll() {
    const CasePtr& found = selection_.found();
    std::vector<PrintSubject> subjects;
    for (const CaptureReport& report : found->captures)
        if (const PrintSubject subject = subjectOf(*found, report);
            subject.run && subjects.size() < mostCapturesInOverview)
            subjects.push_back(subject);
    const QString remark = subjects.size() < found->captures.size()
                               ? QString(" Only the first %1 captures are here.").arg(subjects.size())
                               : "";
    showMessage("Printing " + counted(subjects.size(), "capture") + "…");
    const auto work = [this, found, subjects, remark, plan = plan(),
                       takesKept = takesKeptPrints()](const std::stop_token& stop) -> LatestJob::Delivery {
        const auto held = std::make_shared<HeldSheets>(HeldSheets{
            found, sheetsOf(subjects, takesKept ? found->prints : std::span<const KeptPrint>(), plan, stop)});
        return [this, held, remark] {
            current_[AllCaptures] = true;
            pages_->setCurrentWidget(overview_);
            overview_->showSheets(held->sheets, remark);
        };
    };
    job_.start(work, [this](const QString& why) { showMessage("They cannot be printed: " + why); });
}

} // namespace sleuth

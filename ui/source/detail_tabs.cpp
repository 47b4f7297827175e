#include "ui/source/detail_tabs.h"

#include "core/present/words/finding_list.h"
#include "core/present/words/memcheck_trace.h"
#include "ui/panels/changes_panel.h"
#include "ui/panels/files_panel.h"
#include "ui/panels/linked_output.h"
#include "ui/panels/output_panel.h"
#include "ui/source/source_panel.h"
#include "ui/source/trace_panel.h"
#include "ui/state/current_case.h"
#include "ui/support/plain_text.h"

#include <QApplication>

namespace sleuth {

DetailTabs::DetailTabs(CurrentCase& current)
    : current_(current), source_(new SourcePanel(current)), origin_(new TracePanel("origin")),
      memcheck_(new TracePanel("memcheckErrors")), output_(new OutputPanel(current.selection)),
      files_(new FilesPanel(current)), changes_(new ChangesPanel(current)) {
    setObjectName("tabs");
    setTabToolTip(addTab(source_, "Source"), "The script, with the finding's lines marked");
    setTabToolTip(addTab(origin_, "Origin"),
                  "Where the fault begins, the operators that it passes through, and the calls that led there");
    setTabToolTip(addTab(output_, "Output"), "What the run on show printed");
    setTabToolTip(addTab(memcheck_, "Memcheck"),
                  "What Valgrind saw: it follows each bit, and knows which were never written");
    setTabToolTip(addTab(files_, "Files"), "What is compared, and what counts as equal");
    setTabToolTip(addTab(changes_, "Changes"), "What became of each earlier finding");
    for (const TracePanel* panel : {origin_, memcheck_})
        connect(panel, &TracePanel::lineChosen, this, &DetailTabs::showLine);
    connect(output_->text(), &LinkedOutput::lineChosen, this, &DetailTabs::showLine);
    connect(&current.selection, &Selection::changed, this, [this](Selection::Scope scope) {
        if (scope >= Selection::Scope::Runs)
            showOrigin();
        if (scope >= Selection::Scope::Capture)
            showMemcheck();
        if (current_.comparesFiles())
            return;
        if (current_.stage() == CurrentCase::Stage::NotRun)
            setCurrentWidget(source_);
        else if (const CasePtr& found = current_.selection.found(); found && !found->details.empty())
            setCurrentWidget(obstacleOf(*found) ? static_cast<QWidget*>(source_) : output_);
    });
    connect(&current, &CurrentCase::changed, this, &DetailTabs::showSubject);
    connect(&current, &CurrentCase::fatesChanged, this, &DetailTabs::showChanges);
    showChanges();
    showSubject();
    showOrigin();
    showMemcheck();
}

void DetailTabs::showLine(const SourceLine& at) {
    setCurrentWidget(source_);
    source_->showLine(at);
}

void DetailTabs::showSubject() {
    const bool ofFiles = current_.comparesFiles();
    if (ofFiles == isTabVisible(indexOf(files_)))
        return;
    for (QWidget* page : std::initializer_list<QWidget*>{source_, origin_, output_, files_})
        setTabVisible(indexOf(page), (page == files_) == ofFiles);
    setCurrentWidget(ofFiles ? static_cast<QWidget*>(files_) : source_);
}

void DetailTabs::showChanges() {
    const bool known = current_.tracked().has_value();
    if (!known && currentWidget() == changes_)
        setCurrentWidget(source_);
    setTabVisible(indexOf(changes_), known);
    // After an edit the banner says it all, and the source stays in sight.
    if (known && current_.hasEarlier() && !source_->isAncestorOf(QApplication::focusWidget()))
        setCurrentWidget(changes_);
}

void DetailTabs::showFinding() {
    if (current_.comparesFiles())
        return;
    const RunFinding* ofRun = current_.selection.runFinding();
    if (ofRun && ofRun->in != RunFinding::In::Heap)
        setCurrentWidget(output_);
    else if (currentWidget() == output_ || currentWidget() == changes_)
        setCurrentWidget(source_);
    source_->showFinding();
}

void DetailTabs::showMemcheck() {
    const Case* found = current_.selection.found().get();
    if (found && found->memcheck) {
        memcheck_->setTrace(memcheckSummary(*found, current_.selection.capture()), memcheckTrace(*found), found);
        setTabVisible(indexOf(memcheck_), true);
    } else if (isTabVisible(indexOf(memcheck_))) {
        setCurrentWidget(source_);
        setTabVisible(indexOf(memcheck_), false);
    }
}

void DetailTabs::showOrigin() {
    const Selection& selection = current_.selection;
    if (const Origin* origin = selection.origin())
        return origin_->setTrace(explain(*origin), traceOf(*origin), selection.found().get());
    if (const CasePtr& found = selection.found(); found && found->crash)
        return origin_->setTrace("The baseline crashed here.", traceOfCrash(*found->crash), found.get());
    origin_->setTrace(selection.finding() || selection.runFinding() ? "No origin has been confirmed for this finding."
                                                                    : "For a finding, this shows where it begins.",
                      {});
}

} // namespace sleuth

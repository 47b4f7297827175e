#include "ui/source/source_panel.h"

#include "ui/source/code_view.h"
#include "ui/source/find_bar.h"
#include "ui/state/current_case.h"
#include "ui/support/command.h"
#include "ui/support/icon_button.h"
#include "ui/support/plain_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

namespace sleuth {
namespace {

bool isSameFile(const QString& left, const QString& right) {
    return left == right || (QFileInfo::exists(left) && QFileInfo(left) == QFileInfo(right));
}

} // namespace

SourcePanel::SourcePanel(CurrentCase& current)
    : current_(current), fileName_(plainLabel("sourceName")), back_(new QPushButton("Back to the script")),
      views_(new QStackedWidget), script_(new CodeView("source", &current.script.document())),
      other_(new CodeView("otherSource", nullptr)), links_(new QVBoxLayout) {
    other_->setReadOnly(true);
    views_->addWidget(script_);
    views_->addWidget(other_);
    back_->setObjectName("backToScript");
    links_->setSpacing(2);
    auto* finder = new FindBar([this]() -> QPlainTextEdit& { return otherPath_.isEmpty() ? *script_ : *other_; });
    QAction* find =
        addCommand(*this, {"find", "Find", "Ctrl+F", "Find text in the source"}, [finder] { finder->open(); });
    QToolButton* findButton = makeButton({"findButton", "search", "Find", find->toolTip()});
    connect(findButton, &QToolButton::clicked, find, &QAction::trigger);
    auto* header = new QHBoxLayout;
    header->addWidget(fileName_, 1);
    header->addWidget(back_);
    header->addWidget(findButton);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 4, 4);
    layout->setSpacing(2);
    layout->addLayout(header);
    layout->addWidget(finder);
    layout->addWidget(views_, 1);
    layout->addLayout(links_);

    connect(back_, &QPushButton::clicked, this, [this] { showFile({}); });
    connect(&current, &CurrentCase::changed, this, &SourcePanel::refresh);
    connect(&current.selection, &Selection::changed, this, [this](Selection::Scope scope) {
        if (scope >= Selection::Scope::Runs)
            findPlaces();
        if (!current_.selection.found())
            showFile({});
        // Results must not pull the cursor from under someone who is typing.
        else if (scope >= Selection::Scope::Capture && (script_->isReadOnly() || !script_->hasFocus()))
            showFinding();
    });
    refresh();
}

void SourcePanel::findPlaces() {
    const Selection& selection = current_.selection;
    const bool aboutCapture = selection.capture() && !selection.runFinding();
    places_ = selection.found() ? placesToMark(*selection.found(), selection.origin(),
                                               aboutCapture ? selection.capture() : nullptr, selection.run().get())
                                : std::vector<Place>();
    if (const auto& step = selection.step(); step && !step->isOpening)
        leadWithStep(places_, step->at);
    while (QLayoutItem* item = links_->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    for (const Place& place : places_) {
        auto* link =
            new QLabel(QString(place.guilty ? "▶" : "▷") + " <a href='line'>" +
                       fromUtf8(describe(place.at)).toHtmlEscaped() + "</a> " + fromUtf8(place.tag).toHtmlEscaped());
        link->setObjectName("place");
        link->setTextFormat(Qt::RichText);
        link->setWordWrap(true);
        link->setMinimumWidth(40);
        link->setToolTip(place.guilty ? "▶ marks the line to look at"
                                      : "▷ marks a line that is involved, and need not be at fault");
        connect(link, &QLabel::linkActivated, this, [this, at = place.at] { showLine(at); });
        links_->addWidget(link);
    }
    refresh();
}

void SourcePanel::showFinding() {
    if (!places_.empty() && current_.textIsAsRun())
        showLine(places_.front().at);
}

void SourcePanel::showLine(const SourceLine& at) {
    showFile(fromUtf8(at.file));
    (otherPath_.isEmpty() ? script_ : other_)->goToLine(at.line);
}

bool SourcePanel::isScript(const QString& path) const {
    const Script& script = current_.script;
    const CasePtr& found = current_.selection.found();
    if (!script.isKept() || !found)
        return isSameFile(path, script.path());
    // This disk cannot say which of another machine's paths are one file.
    return QFileInfo(path).fileName() == QFileInfo(script.path()).fileName() &&
           keptSource(*found, path.toStdString()).bytes == script.file().bytes;
}

void SourcePanel::showFile(const QString& path) {
    otherPath_ = isScript(path) ? QString() : path;
    if (!otherPath_.isEmpty()) {
        const CasePtr& found = current_.selection.found();
        const bool kept = current_.script.isKept() && found;
        const SourceFile file = kept ? keptSource(*found, path.toStdString()) : SourceFile::read(path);
        other_->setPlainText(file.text);
        other_->setPlaceholderText(file.unreadable);
        other_->setLanguageOf(path);
    }
    refresh();
}

void SourcePanel::refresh() {
    const Script& script = current_.script;
    const bool showsScript = otherPath_.isEmpty();
    const QString path = showsScript ? script.path() : otherPath_;
    QString state = showsScript && script.isEditable() ? "edit it, then Run" : "read-only";
    if (showsScript && path.endsWith(".ipynb"))
        state = "its code cells; edit them in your notebook, save, then Run";
    if (script.isKept())
        state = "as the case keeps it";
    if (showsScript && script.hasEdits())
        state = script.isBuiltIn() ? "edited; Run saves a copy" : "edited; Run saves it";
    if (showsScript && script.isInConflict())
        state = "edited here, and changed on disk too";
    fileName_->setText(path.isEmpty() ? fromUtf8(script.scenario().name)
                                      : QFileInfo(path).fileName() + " (" + state + ")");
    fileName_->setToolTip(plainTip(path));
    back_->setVisible(!showsScript && script.file().unreadable.isEmpty());
    script_->setReadOnly(!script.isEditable());
    script_->setPlaceholderText(script.isEditable() ? "Type or paste Python here, then press Run."
                                                    : script.file().unreadable);
    script_->setLanguageOf(script.path());
    CodeView* view = showsScript ? script_ : other_;
    views_->setCurrentWidget(view);

    const bool linesHold = current_.textIsAsRun();
    std::vector<Place> marks = places_;
    std::erase_if(marks, [&](const Place& place) {
        const QString file = fromUtf8(place.at.file);
        return !linesHold || !(showsScript ? isScript(file) : isSameFile(file, path));
    });
    view->setMarks(std::move(marks));
    for (int index = 0; index < links_->count(); ++index)
        links_->itemAt(index)->widget()->setVisible(linesHold);
}

} // namespace sleuth

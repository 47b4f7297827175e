#include "ui/panels/findings_panel.h"

#include "ui/heatmap/shade_style.h"
#include "ui/state/selection.h"
#include "ui/support/entry_list.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr std::size_t mostFindings = 100;

} // namespace

FindingsPanel::FindingsPanel(Selection& selection) : selection_(selection), list_(new EntryList("findings")) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(heading("Findings"));
    layout->addWidget(list_);
    connect(&selection, &Selection::changed, this, [this](Selection::Scope scope) {
        if (scope == Selection::Scope::Case)
            fill();
        if (scope >= Selection::Scope::Runs)
            markCurrent();
    });
    connect(list_, &QListWidget::currentRowChanged, this, &FindingsPanel::choose);
    // A click on the current one leads back to it too.
    connect(list_, &QListWidget::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
    fill();
}

void FindingsPanel::fill() {
    const QSignalBlocker quiet(list_);
    const CasePtr& found = selection_.found();
    entries_ = found ? listFindings(*found, mostFindings) : std::vector<FindingEntry>();
    list_->clear();
    list_->setPlaceholder(found && found->verdict == Verdict::Stable ? "None." : "Nothing is known yet.");
    for (const FindingEntry& entry : entries_) {
        QListWidgetItem* item =
            list_->addEntry(fromUtf8(entry.title), fromUtf8(entry.sentence), swatchIcon(entry.shade, palette()));
        if (!entry.finding && !entry.runFinding)
            item->setFlags(Qt::NoItemFlags);
    }
}

void FindingsPanel::markCurrent() {
    const QSignalBlocker quiet(list_);
    const auto current = std::ranges::find_if(entries_, [this](const FindingEntry& entry) {
        return entry.finding ? entry.finding == selection_.finding()
                             : entry.runFinding && entry.runFinding == selection_.runFinding();
    });
    list_->setCurrentRow(current == entries_.end() ? -1 : static_cast<int>(current - entries_.begin()));
}

void FindingsPanel::choose(int row) {
    if (row < 0)
        return;
    const FindingEntry& entry = entries_.at(static_cast<std::size_t>(row));
    if (entry.finding)
        selection_.showCapture(*entry.report, entry.finding);
    if (entry.runFinding)
        selection_.showRunFinding(*entry.runFinding);
    if (entry.finding || entry.runFinding)
        emit findingChosen();
}

} // namespace sleuth

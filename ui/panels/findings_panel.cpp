#include "ui/panels/findings_panel.h"

#include "ui/heatmap/shade_style.h"
#include "ui/state/selection.h"
#include "ui/support/command.h"
#include "ui/support/entry_list.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QScrollBar>
#include <QVBoxLayout>

namespace sleuth {
namespace {

using Kind = FindingEntry::Kind;

constexpr std::size_t mostFindings = 100;

} // namespace

FindingsPanel::FindingsPanel(Selection& selection) : selection_(selection), list_(new EntryList("findings")) {
    list_->setTextElideMode(Qt::ElideLeft); // A path's end and the cause say most.
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(heading("Findings"));
    layout->addWidget(list_);
    connect(&selection, &Selection::changed, this, [this](Selection::Scope scope) {
        if (scope == Selection::Scope::Case) {
            unfolded_.clear();
            fill();
        }
        if (scope >= Selection::Scope::Runs)
            markCurrent();
    });
    connect(list_, &QListWidget::currentRowChanged, this, &FindingsPanel::choose);
    // A click on the current one leads back to it too.
    connect(list_, &QListWidget::clicked, this, [this](const QModelIndex& index) {
        choose(index.row());
        toggleFold(index.row());
    });
    addCommand(*list_, {.keys = "Space; Return"}, [this] { toggleFold(list_->currentRow()); });
    fill();
}

void FindingsPanel::fill() {
    const QSignalBlocker quiet(list_);
    const CasePtr& found = selection_.found();
    entries_ = found ? listFindings(*found, mostFindings, unfolded_) : std::vector<FindingEntry>();
    list_->clear();
    list_->setPlaceholder(found && found->verdict == Verdict::Stable ? "None." : "Nothing is known yet.");
    for (const FindingEntry& entry : entries_) {
        const QString sentence = fromUtf8(entry.sentence).remove('`');
        if (entry.kind == Kind::Fold)
            list_->addSubentry(sentence);
        else if (entry.kind == Kind::Member)
            list_->addSubentry(fromUtf8(entry.title))->setToolTip(plainTip(fromUtf8(entry.title) + "\n" + sentence));
        else if (&entry == entries_.data() && (entry.finding || entry.runFinding)) // The banner tells the first.
            list_->addEntry(fromUtf8(entry.title), fromUtf8(briefOf(entry)), swatchIcon(entry.shade, palette()))
                ->setToolTip(plainTip(sentence));
        else if (QListWidgetItem* item =
                     list_->addEntry(fromUtf8(entry.title), sentence, swatchIcon(entry.shade, palette()));
                 !entry.finding && !entry.runFinding)
            item->setFlags(Qt::NoItemFlags);
    }
}

void FindingsPanel::markCurrent() {
    const QSignalBlocker quiet(list_);
    auto current = std::ranges::find_if(entries_, [this](const FindingEntry& entry) {
        return entry.finding ? entry.finding == selection_.finding()
                             : entry.runFinding && entry.runFinding == selection_.runFinding();
    });
    // One that is folded away has the entry of its origin stand for it.
    if (const Finding* chosen = selection_.finding(); chosen && chosen->origin && current == entries_.end())
        current = std::ranges::find_if(entries_, [&](const FindingEntry& entry) {
            return entry.finding && entry.finding->origin == chosen->origin;
        });
    list_->setCurrentRow(current == entries_.end() ? -1 : static_cast<int>(current - entries_.begin()));
}

void FindingsPanel::toggleFold(int row) {
    if (row < 0 || entries_.at(static_cast<std::size_t>(row)).kind != Kind::Fold)
        return;
    if (const std::size_t group = entries_[static_cast<std::size_t>(row)].group; unfolded_.erase(group) == 0)
        unfolded_.insert(group);
    const int scrolled = list_->verticalScrollBar()->value();
    fill();
    const QSignalBlocker quiet(list_);
    list_->setCurrentRow(row);
    list_->verticalScrollBar()->setValue(scrolled);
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

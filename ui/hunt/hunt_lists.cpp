#include "ui/hunt/hunt_lists.h"

#include "ui/hunt/mark_style.h"
#include "ui/source/code_view.h"
#include "ui/support/entry_list.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QVBoxLayout>

#include <algorithm>
#include <map>

namespace sleuth {
namespace {

EntryList* listOf(const QString& name, const QString& placeholder) {
    auto* list = new EntryList(name);
    list->setPlaceholder(placeholder);
    return list;
}

} // namespace

HuntLists::HuntLists()
    : hits_(listOf("huntHits", "A hit is listed once a script of its own has shown it in a fresh process.")),
      tabs_{{{"Hits", &HuntView::hits, hits_},
             {"Doubts", &HuntView::doubts,
              listOf("huntDoubts", "Calls that looked wrong, and could not be made into a hit, are listed here.")},
             {"Untested", &HuntView::untested,
              listOf("huntUntested", "Operators whose samples could not be tested are listed here.")},
             {"Left out", &HuntView::leftOut,
              listOf("huntLeftOut", "Operators that are not called, such as `empty`, are listed here.")}}},
      scriptName_(plainLabel("huntScriptName")), open_(new QPushButton("Open as a case")),
      script_(new CodeView("huntScript", nullptr)) {
    setObjectName("huntLists");
    for (const Tab& tab : tabs_) {
        addTab(tab.list == hits_ ? makeHitsTab() : tab.list, tab.name);
        const auto leadToCell = [this, &tab] {
            if (const int row = tab.list->currentRow(); row >= 0) {
                const HuntEntry& entry = (*view_.*tab.entries).at(static_cast<std::size_t>(row));
                emit cellWanted(fromUtf8(entry.op), fromUtf8(entry.dtype));
            }
        };
        connect(tab.list, &QListWidget::currentRowChanged, this, leadToCell);
        connect(tab.list, &QListWidget::itemClicked, this, leadToCell);
    }
    connect(hits_, &QListWidget::currentRowChanged, this, &HuntLists::showScript);
    connect(hits_, &QListWidget::itemActivated, this, &HuntLists::activateHit);
    connect(open_, &QPushButton::clicked, this, &HuntLists::activateHit);
    showScript();
}

QWidget* HuntLists::makeHitsTab() {
    open_->setObjectName("openHit");
    open_->setToolTip("Run this script, to see which elements go wrong and why. The hunt goes on.");
    script_->setReadOnly(true);
    auto* above = new QHBoxLayout;
    above->addWidget(scriptName_, 1);
    above->addWidget(open_);
    auto* scriptPane = new QWidget;
    auto* layout = new QVBoxLayout(scriptPane);
    layout->setContentsMargins(4, 0, 4, 4);
    layout->addLayout(above);
    layout->addWidget(script_);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(hits_);
    splitter->addWidget(scriptPane);
    splitter->setSizes({5500, 4500});
    return splitter;
}

void HuntLists::setView(const HuntViewPtr& view) {
    const std::string selected = selectedHit() ? selectedHit()->name : "";
    const HuntViewPtr before = std::exchange(view_, view);
    const std::vector<HuntEntry> none;
    for (int index = 0; const Tab& tab : tabs_) {
        refill(tab, before ? *before.*tab.entries : none, view ? *view.*tab.entries : none);
        setTabText(index++, view ? QString("%1 (%2)").arg(tab.name).arg(tab.list->count()) : tab.name);
    }
    // A new hit may come before the selected one.
    if (hits_->count() > 0 && (!selectedHit() || selectedHit()->name != selected)) {
        const QSignalBlocker notTheUsersChoice(hits_);
        const std::vector<Hit>& hits = view->hunt.hits;
        const auto hit = std::ranges::find(hits, selected, &Hit::name);
        hits_->setCurrentRow(hit == hits.end() ? 0 : static_cast<int>(hit - hits.begin()));
    }
    showScript();
}

void HuntLists::refill(const Tab& tab, const std::vector<HuntEntry>& before, const std::vector<HuntEntry>& entries) {
    // From the first change on, since the lists mostly grow at their ends.
    const auto kept = static_cast<int>(std::ranges::mismatch(before, entries).in1 - before.begin());
    if (kept == tab.list->count() && before.size() == entries.size())
        return;
    const QSignalBlocker notTheUsersChoice(tab.list);
    const int row = tab.list->currentRow();
    const int scrolled = tab.list->verticalScrollBar()->value();
    while (tab.list->count() > kept)
        delete tab.list->takeItem(tab.list->count() - 1);
    std::map<HuntMark, QIcon> icons{{HuntMark::NoCell, {}}};
    for (auto entry = entries.begin() + kept; entry != entries.end(); ++entry) {
        if (!icons.contains(entry->mark))
            icons[entry->mark] = swatchIcon(styleOf(entry->mark, palette()));
        tab.list->addEntry(fromUtf8(entry->title), fromUtf8(entry->text), icons[entry->mark]);
    }
    tab.list->setCurrentRow(row);
    if (scrolled != tab.list->verticalScrollBar()->value())
        tab.list->verticalScrollBar()->setValue(scrolled);
}

const Hit* HuntLists::selectedHit() const {
    return hits_->currentRow() < 0 ? nullptr : &view_->hunt.hits.at(static_cast<std::size_t>(hits_->currentRow()));
}

bool HuntLists::selectHitOf(const Cell& cell) {
    const std::vector<const Hit*> hits = hitsOf(view_->hunt, cell);
    if (hits.empty())
        return false;
    if (std::ranges::count(hits, selectedHit()) == 0) {
        const QSignalBlocker staysOnThisCell(this);
        hits_->setCurrentRow(static_cast<int>(hits.front() - view_->hunt.hits.data()));
    }
    setCurrentIndex(0);
    return true;
}

void HuntLists::activateHit() {
    const HuntViewPtr keptAlive = view_; // The hunt goes on while the user answers a question.
    if (const Hit* hit = selectedHit())
        emit hitActivated(*hit);
}

void HuntLists::showScript() {
    const Hit* hit = selectedHit();
    open_->setEnabled(hit != nullptr);
    scriptName_->setText(hit ? fromUtf8(hit->name + ".py") : QString());
    if (const QString text = hit ? fromUtf8(hit->script) : QString(); text != script_->toPlainText())
        script_->setPlainText(text);
}

} // namespace sleuth

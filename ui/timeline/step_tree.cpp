#include "ui/timeline/step_tree.h"

#include "ui/state/step_browser.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace sleuth {
namespace {

class OutlineItem : public QTreeWidgetItem {
public:
    OutlineItem(const OutlineNode& node, const Outline& outline, const StepIndex& steps)
        : node(node), outline_(outline), steps_(steps) {
        setChildIndicatorPolicy(isStep() ? DontShowIndicator : ShowIndicator);
    }

    [[nodiscard]] QVariant data(int column, int role) const override {
        const std::uint32_t marked = steps_.markedIn(node.begin, node.end);
        if (role == Qt::DisplayRole)
            return column == 0 ? fromUtf8(outline_.titleOf(node)) : remark(marked);
        if (role == Qt::ToolTipRole)
            return plainTip(tip(marked));
        if (role == Qt::DecorationRole && column == 0)
            return marked > 0 ? QColor(steps_.story().colour()) : QColor(Qt::transparent);
        if (role == Qt::FontRole && holds(steps_.timeline().source)) {
            QFont bold = treeWidget()->font();
            bold.setBold(true);
            return bold;
        }
        if (role == Qt::ForegroundRole && (column == 1 || marked == 0))
            return faintInk(treeWidget()->palette());
        return role == Qt::TextAlignmentRole && column == 1 ? QVariant(int(Qt::AlignRight | Qt::AlignVCenter))
                                                            : QVariant();
    }

    [[nodiscard]] bool holds(std::uint32_t step) const { return node.begin <= step && step < node.end; }

    const OutlineNode node;

private:
    [[nodiscard]] bool isStep() const { return node.kind == OutlineNode::Kind::Step; }

    [[nodiscard]] QString remark(std::uint32_t marked) const {
        if (!isStep())
            return marked == 0 ? "" : QString("%1 of %2").arg(marked).arg(node.end - node.begin);
        const SourceLine& at = steps_.labelOf(node.begin).at;
        return at.known() ? QString("line %1").arg(at.line) : "";
    }

    [[nodiscard]] QString tip(std::uint32_t marked) const {
        if (isStep())
            return fromUtf8(steps_.describeStep(node.begin)).remove('`') +
                   (marked > 0 ? QString("\nIt %1.").arg(steps_.story().markedVerb()) : "");
        return fromUtf8(outline_.titleOf(node)) +
               QString("\n%1 of its %2 %3.")
                   .arg(marked)
                   .arg(counted(node.end - node.begin, "step"), steps_.story().markedVerb(marked != 1));
    }

    const Outline& outline_;
    const StepIndex& steps_;
};

const OutlineItem& asOutlineItem(const QTreeWidgetItem* item) {
    return *static_cast<const OutlineItem*>(item);
}

} // namespace

StepTree::StepTree(StepBrowser& browser) : browser_(browser) {
    setObjectName("steps");
    setColumnCount(2);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideLeft);
    setIndentation(fontMetrics().height() * 2 / 3);
    setIconSize(QSize(4, fontMetrics().height() - 2));
    header()->setStretchLastSection(false);
    header()->setResizeContentsPrecision(0);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    connect(&browser, &StepBrowser::storyChanged, this, &StepTree::fill);
    connect(&browser, &StepBrowser::moved, this, &StepTree::reveal);
    connect(this, &QTreeWidget::itemExpanded, this, &StepTree::open);
    connect(this, &QTreeWidget::currentItemChanged, this, &StepTree::choose);
    // The current row may only mark the source, while the heatmap shows a capture.
    connect(this, &QTreeWidget::itemClicked, this, &StepTree::choose);
}

void StepTree::fill() {
    const QScopedValueRollback steering(isSteering_, true);
    opened_.clear();
    clear();
    outline_.reset();
    if (browser_.steps())
        addParts(*invisibleRootItem(), outline_.emplace(browser_.steps()).whole());
}

void StepTree::addParts(QTreeWidgetItem& parent, const OutlineNode& node) {
    QList<QTreeWidgetItem*> items;
    for (const OutlineNode& part : outline_->partsOf(node))
        items << new OutlineItem(part, *outline_, *browser_.steps());
    parent.addChildren(items);
}

void StepTree::open(QTreeWidgetItem* item) {
    if (item->childCount() == 0)
        addParts(*item, asOutlineItem(item).node);
}

/// A group stands for the step at which the fault enters it, or else for its result.
void StepTree::choose(const QTreeWidgetItem* item) {
    if (isSteering_ || !item)
        return;
    const QScopedValueRollback steering(isSteering_, true);
    const OutlineItem& chosen = asOutlineItem(item);
    const StepIndex& steps = *browser_.steps();
    const std::uint32_t marked = steps.nextMarked(chosen.node.begin).value_or(chosen.node.end);
    browser_.setPlaying(false);
    browser_.go(chosen.holds(steps.timeline().source) ? steps.timeline().source
                                                      : std::min(marked, chosen.node.end - 1));
}

void StepTree::reveal() {
    if (isSteering_ || !outline_)
        return;
    const QScopedValueRollback steering(isSteering_, true);
    const std::uint32_t step = browser_.position();
    for (; !opened_.empty() && !asOutlineItem(opened_.back()).holds(step); opened_.pop_back())
        opened_.back()->setExpanded(false);
    QTreeWidgetItem* item = invisibleRootItem();
    while (item->childCount() > 0) {
        int row = 0;
        while (!asOutlineItem(item->child(row)).holds(step))
            ++row;
        item = item->child(row);
        if (asOutlineItem(item).node.kind != OutlineNode::Kind::Step && !item->isExpanded()) {
            open(item);
            item->setExpanded(true);
            opened_.push_back(item);
        }
    }
    setCurrentItem(item);
    scrollToItem(item, PositionAtCenter);
}

} // namespace sleuth

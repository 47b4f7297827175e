#include "ui/hunt/hunt_table.h"

#include "ui/hunt/hunt_model.h"
#include "ui/hunt/mark_style.h"
#include "ui/support/theme.h"

#include <QAbstractButton>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace sleuth {
namespace {

constexpr int padding = 6;
constexpr int mostLetters = 30;
/// With more dtypes than this, their names stand on end.
constexpr int mostWideColumns = 4;

class CellDelegate : public QStyledItemDelegate {
public:
    CellDelegate(const HuntModel& cells, QObject* parent) : QStyledItemDelegate(parent), cells_(cells) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        paintSwatch(*painter, option.rect.adjusted(0, 0, -1, -1), styleOf(cells_.markAt(index), option.palette));
        if (!option.state.testFlag(QStyle::State_Selected))
            return;
        painter->save();
        for (int inset = 0; const auto role : {QPalette::Text, QPalette::Text, QPalette::Base}) {
            painter->setPen(option.palette.color(role));
            painter->drawRect(option.rect.adjusted(inset, inset, -1 - inset, -1 - inset));
            ++inset;
        }
        painter->restore();
    }

private:
    const HuntModel& cells_;
};

/// Bare names, since a frame around each would outweigh the cells.
class NameHeader : public QHeaderView {
public:
    using QHeaderView::QHeaderView;

    [[nodiscard]] QSize sizeHint() const override {
        const int letter = fontMetrics().averageCharWidth();
        if (orientation() == Qt::Vertical)
            return {mostLetters * letter + 2 * padding, 0};
        int height = fontMetrics().height();
        for (int section = 0; standsOnEnd() && section < count(); ++section)
            height = std::max(height, fontMetrics().horizontalAdvance(nameOf(section)));
        return {0, std::min(height, mostLetters * letter) + 2 * padding};
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        QHeaderView::paintEvent(event);
        // The style has painted the room after the last name as a button.
        const int end = length() - offset();
        const QPoint rest = orientation() == Qt::Vertical ? QPoint(0, end) : QPoint(end, 0);
        QPainter(viewport()).fillRect(QRect(rest, size()), palette().color(QPalette::Base));
    }

    void paintSection(QPainter* painter, const QRect& rect, int section) const override {
        const QModelIndex current = selectionModel()->currentIndex();
        const bool isRow = orientation() == Qt::Vertical;
        const bool isCurrent = section == (isRow ? current.row() : current.column());
        painter->fillRect(rect, isCurrent ? chosenFill(palette()) : palette().color(QPalette::Base));
        painter->setFont(model()->headerData(section, orientation(), Qt::FontRole).value<QFont>());
        painter->setPen(palette().color(QPalette::Text));
        painter->translate(standsOnEnd() ? rect.bottomLeft() : rect.topLeft());
        painter->rotate(standsOnEnd() ? -90 : 0);
        const QRect room =
            QRect({}, standsOnEnd() ? rect.size().transposed() : rect.size()).adjusted(padding - 2, 0, 2 - padding, 0);
        const Qt::Alignment along = isRow ? Qt::AlignRight : standsOnEnd() ? Qt::AlignLeft : Qt::AlignHCenter;
        painter->drawText(room, static_cast<int>(along | Qt::AlignVCenter),
                          painter->fontMetrics().elidedText(nameOf(section), Qt::ElideMiddle, room.width()));
    }

private:
    [[nodiscard]] bool standsOnEnd() const { return orientation() == Qt::Horizontal && count() > mostWideColumns; }
    [[nodiscard]] QString nameOf(int section) const { return model()->headerData(section, orientation()).toString(); }
};

bool isFindingKey(const QEvent& event) {
    return static_cast<const QKeyEvent&>(event).key() == Qt::Key_F3;
}

} // namespace

HuntTable::HuntTable(HuntModel& cells) : cells_(cells) {
    setObjectName("huntCells");
    setAccessibleName("Operators against dtypes");
    setHorizontalHeader(new NameHeader(Qt::Horizontal, this));
    setVerticalHeader(new NameHeader(Qt::Vertical, this));
    setModel(&cells);
    setItemDelegate(new CellDelegate(cells, this));
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    if (auto* corner = findChild<QAbstractButton*>())
        corner->setMaximumSize(0, 0); // Hiding it would not last.
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    const int side = fontMetrics().height() + 3;
    horizontalHeader()->setMinimumSectionSize(side);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    verticalHeader()->setMinimumSectionSize(side);
    verticalHeader()->setDefaultSectionSize(side);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);

    connect(&cells, &HuntModel::dataChanged, verticalHeader()->viewport(), qOverload<>(&QWidget::update));
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, [this] {
        horizontalHeader()->viewport()->update();
        verticalHeader()->viewport()->update();
    });
    connect(&cells, &HuntModel::modelAboutToBeReset, this, [this] {
        currentOperator_ = cells_.headerData(currentIndex().row(), Qt::Vertical).toString();
        currentDtype_ = cells_.headerData(currentIndex().column(), Qt::Horizontal).toString();
    });
    connect(&cells, &HuntModel::modelReset, this, [this] {
        updateGeometries();
        setCurrentIndex(cells_.indexOf(currentOperator_, currentDtype_));
    });
}

void HuntTable::goToFinding(bool backwards) {
    const int columns = cells_.columnCount();
    const int count = cells_.rowCount() * columns;
    const QModelIndex current = currentIndex();
    int place = current.isValid() ? current.row() * columns + current.column() : backwards ? 0 : -1;
    for (int step = 0; step < count; ++step) {
        place = (place + (backwards ? count - 1 : 1)) % count;
        if (const QModelIndex index = cells_.index(place / columns, place % columns); isFinding(cells_.markAt(index))) {
            setCurrentIndex(index);
            return scrollTo(index, PositionAtCenter);
        }
    }
}

bool HuntTable::event(QEvent* event) {
    // Or the key would go to the heatmap of a case.
    if (event->type() == QEvent::ShortcutOverride && isFindingKey(*event)) {
        event->accept();
        return true;
    }
    return QTableView::event(event);
}

bool HuntTable::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave)
        emit hovered({});
    return QTableView::viewportEvent(event);
}

void HuntTable::keyPressEvent(QKeyEvent* event) {
    if (isFindingKey(*event))
        goToFinding(event->modifiers().testFlag(Qt::ShiftModifier));
    else
        QTableView::keyPressEvent(event);
}

void HuntTable::mouseMoveEvent(QMouseEvent* event) {
    QTableView::mouseMoveEvent(event);
    emit hovered(indexAt(event->pos()));
}

void HuntTable::wheelEvent(QWheelEvent* event) {
    QTableView::wheelEvent(event);
    emit hovered(indexAt(event->position().toPoint()));
}

void HuntTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (cells_.rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(faintInk(palette()));
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                     cells_.view() ? "No operator passes the filter."
                                   : "Each operator gets a row, and each dtype a column.");
}

} // namespace sleuth

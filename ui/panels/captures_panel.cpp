#include "ui/panels/captures_panel.h"

#include "ui/panels/captures_model.h"
#include "ui/state/selection.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QLineEdit>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeView>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr int padding = 3;
/// A larger tree opens only on the way to the selected capture.
constexpr std::size_t mostRowsUnfolded = 24;

/// A row's columns on one line. The name comes first when room is short, and the rest go in order of their worth.
class CaptureDelegate : public QStyledItemDelegate {
public:
    explicit CaptureDelegate(CapturesModel& model) : QStyledItemDelegate(&model), model_(model) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {1, option.fontMetrics.height() + 2 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const CaptureNode& node = model_.nodeAt(index);
        const bool isSource = node.part == CaptureNode::Part::Source;
        const int side = option.fontMetrics.height() - 2;
        QFont font = option.font;
        font.setBold(isSource);
        const QFontMetrics metrics(font);
        painter->save();
        painter->setFont(option.font);
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, chosenFill(option.palette));
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, option.rect.x() + 2, option.rect.y() + padding + 1, side, side);

        QRect room = option.rect.adjusted(side + 2 * padding, 0, -padding, 0);
        const QString name = index.data().toString().simplified();
        for (const int column : {CapturesModel::Standing, CapturesModel::NotFinite, CapturesModel::Type}) {
            const QString text = index.siblingAtColumn(column).data().toString();
            const int width = option.fontMetrics.horizontalAdvance(text) + 3 * padding;
            const bool isBadge = column == CapturesModel::Standing && isSource && node.report;
            const int forName = std::min(metrics.horizontalAdvance(name), isBadge ? room.width() / 3 : INT_MAX);
            if (text.isEmpty() || width + forName > room.width())
                continue;
            paintRemark(*painter, room.adjusted(room.width() - width, 0, 0, 0), text, isBadge, option.palette);
            room.setRight(room.right() - width);
        }
        painter->setFont(font);
        painter->setPen(option.palette.color(QPalette::Text));
        painter->drawText(room, Qt::AlignVCenter, metrics.elidedText(name, Qt::ElideMiddle, room.width()));
        painter->restore();
    }

private:
    static void paintRemark(QPainter& painter, const QRect& box, const QString& text, bool isBadge,
                            const QPalette& palette) {
        if (isBadge) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(palette.text());
            painter.drawRoundedRect(box.adjusted(0, 2, 0, -2), padding, padding);
        }
        painter.setPen(isBadge ? palette.color(QPalette::Base) : faintInk(palette));
        painter.drawText(box, Qt::AlignCenter, text);
    }

    const CapturesModel& model_;
};

class CaptureTreeView : public QTreeView {
public:
    explicit CaptureTreeView(CapturesModel& model) {
        setObjectName("captures");
        setModel(&model);
        setItemDelegate(new CaptureDelegate(model));
        setUniformRowHeights(true);
        setHeaderHidden(true);
        setIndentation(fontMetrics().height() * 3 / 4);
        setExpandsOnDoubleClick(false);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        for (int column = CapturesModel::Name + 1; column < CapturesModel::ColumnCount; ++column)
            hideColumn(column);
        connect(this, &QTreeView::clicked, this,
                [this](const QModelIndex& row) { setExpanded(row, !isExpanded(row)); });
    }

protected:
    /// The style would put its own, stronger colour beside the chosen row.
    void drawBranches(QPainter* painter, const QRect& box, const QModelIndex& index) const override {
        painter->fillRect(box, selectionModel()->isSelected(index) ? chosenFill(palette()) : palette().base());
        if (!model()->hasChildren(index))
            return;
        QStyleOption arrow;
        arrow.initFrom(this);
        arrow.rect = box.adjusted(box.width() - indentation(), 0, 0, 0);
        arrow.state |= QStyle::State_Children | (isExpanded(index) ? QStyle::State_Open : QStyle::State_None);
        style()->drawPrimitive(QStyle::PE_IndicatorBranch, &arrow, painter, this);
    }

    /// A group has nothing to show, so the capture on show stays selected.
    [[nodiscard]] QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index,
                                                                       const QEvent* event) const override {
        const bool isNoCapture = model()->hasChildren(index) && (index.isValid() || event);
        return isNoCapture ? QItemSelectionModel::NoUpdate : QTreeView::selectionCommand(index, event);
    }

    void resizeEvent(QResizeEvent* event) override {
        QTreeView::resizeEvent(event);
        setColumnWidth(CapturesModel::Name, viewport()->width());
    }
};

} // namespace

CapturesPanel::CapturesPanel(Selection& selection) {
    auto* model = new CapturesModel(this);
    auto* filter = new QLineEdit;
    filter->setObjectName("captureFilter");
    filter->setPlaceholderText("Filter the captures");
    filter->setToolTip("A capture is a tensor that your script printed, saved or left behind. "
                       "Type part of a name, or “rank 1”.");
    filter->setClearButtonEnabled(true);
    auto* view = new CaptureTreeView(*model);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(filter);
    layout->addWidget(view, 1);

    const auto markCurrent = [=, &selection] {
        const QModelIndex current = model->indexOf(selection.capture());
        view->setCurrentIndex(current);
        view->scrollTo(current);
    };
    connect(model, &QAbstractItemModel::modelReset, view, [=] {
        view->setRootIsDecorated(model->nodeCount() > static_cast<std::size_t>(model->rowCount()));
        if (model->nodeCount() <= mostRowsUnfolded || !filter->text().isEmpty())
            view->expandAll();
    });
    connect(&selection, &Selection::changed, this, [=, &selection](Selection::Scope scope) {
        if (scope == Selection::Scope::Case)
            model->setCase(selection.found());
        if (!selection.step()) // A step's runs hold nothing else.
            model->countIn(selection.run());
        if (scope >= Selection::Scope::Capture)
            markCurrent();
    });
    connect(filter, &QLineEdit::textChanged, this, [=](const QString& text) {
        model->setFilter(text);
        markCurrent();
    });
    connect(view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [=, &selection](const QItemSelection& rows) {
                const CaptureReport* report = rows.isEmpty() ? nullptr : model->nodeAt(rows.first().topLeft()).report;
                if (report && report != selection.report())
                    selection.showCapture(*report);
            });
}

} // namespace sleuth

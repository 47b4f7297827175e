#include "ui/panels/captures_panel.h"

#include "ui/panels/captures_model.h"
#include "ui/state/selection.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace sleuth {
namespace {

constexpr int padding = 3;
constexpr int iconSize = 16;

/// A capture's four columns on two lines. Side by side, a module's names and a 4-d shape would not fit the panel.
class CaptureDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {1, 2 * option.fontMetrics.height() + 2 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QPalette& palette = option.palette;
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, chosenFill(palette));
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, option.rect.x() + 2 * padding, option.rect.y() + padding, iconSize, iconSize);
        QRect line = option.rect.adjusted(iconSize + 4 * padding, padding, -2 * padding, 0);
        line.setHeight(option.fontMetrics.height());
        const auto drawLine = [&](int leftColumn, int rightColumn, const QColor& ink) {
            const QFontMetrics& metrics = option.fontMetrics;
            const QString left = index.siblingAtColumn(leftColumn).data().toString().simplified();
            const int spare = std::max(line.width() - metrics.horizontalAdvance(left) - 4 * padding, line.width() / 3);
            const QString right =
                metrics.elidedText(index.siblingAtColumn(rightColumn).data().toString(), Qt::ElideRight, spare);
            const int room = line.width() - metrics.horizontalAdvance(right) - 2 * padding;
            painter->setPen(ink);
            painter->drawText(line, Qt::AlignLeft, metrics.elidedText(left, Qt::ElideMiddle, room));
            painter->drawText(line, Qt::AlignRight, right);
            line.translate(0, line.height());
        };
        drawLine(CapturesModel::Name, CapturesModel::Causes, palette.color(QPalette::Text));
        drawLine(CapturesModel::Type, CapturesModel::NotFinite, faintInk(palette));
        painter->restore();
    }
};

} // namespace

CapturesPanel::CapturesPanel(Selection& selection) {
    auto* model = new CapturesModel(this);
    auto* filter = new QLineEdit;
    filter->setObjectName("captureFilter");
    filter->setPlaceholderText("Filter by name");
    filter->setToolTip("List only the captures whose name holds this text");
    filter->setClearButtonEnabled(true);
    auto* view = new QListView;
    view->setObjectName("captures");
    view->setModel(model);
    view->setItemDelegate(new CaptureDelegate(view));
    view->setUniformItemSizes(true);
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(heading("Captures"), 0, 0);
    layout->addWidget(filter, 0, 1);
    layout->addWidget(view, 1, 0, 1, 2);

    const auto markCurrent = [=, &selection] { view->setCurrentIndex(model->indexOf(selection.capture())); };
    connect(&selection, &Selection::changed, this, [=, &selection](Selection::Scope scope) {
        if (scope == Selection::Scope::Case)
            model->setCase(selection.found());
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
                if (!rows.isEmpty() && &model->reportAt(rows.first().top()) != selection.report())
                    selection.showCapture(model->reportAt(rows.first().top()));
            });
}

} // namespace sleuth

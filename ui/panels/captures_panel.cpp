#include "ui/panels/captures_panel.h"

#include "ui/panels/captures_model.h"
#include "ui/state/selection.h"
#include "ui/support/plain_text.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTreeView>

namespace sleuth {
namespace {

constexpr int widestColumn = 200;

} // namespace

CapturesPanel::CapturesPanel(Selection& selection) {
    auto* model = new CapturesModel(this);
    auto* filter = new QLineEdit;
    filter->setObjectName("captureFilter");
    filter->setPlaceholderText("Filter by name");
    filter->setToolTip("List only the captures whose name holds this text");
    filter->setClearButtonEnabled(true);
    auto* view = new QTreeView;
    view->setObjectName("captures");
    view->setModel(model);
    view->setRootIsDecorated(false);
    view->setUniformRowHeights(true);
    view->setTextElideMode(Qt::ElideMiddle);
    view->header()->setResizeContentsPrecision(50);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(heading("Captures"), 0, 0);
    layout->addWidget(filter, 0, 1);
    layout->addWidget(view, 1, 0, 1, 2);

    const auto markCurrent = [=, &selection] { view->setCurrentIndex(model->indexOf(selection.report())); };
    connect(&selection, &Selection::changed, this, [=, &selection](Selection::Scope scope) {
        if (scope == Selection::Scope::Case) {
            model->setCase(selection.found());
            for (int column = 0; column < CapturesModel::ColumnCount; ++column) {
                view->resizeColumnToContents(column);
                view->setColumnWidth(column, std::min(view->columnWidth(column), widestColumn));
            }
        }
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

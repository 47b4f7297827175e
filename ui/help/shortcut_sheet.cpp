#include "ui/help/shortcut_sheet.h"

#include "ui/support/dialogs.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sleuth {

void showShortcutSheet(QMenuBar& menus) {
    auto* table = new QTreeWidget;
    table->setObjectName("shortcuts");
    table->setHeaderLabels({"Key", "What it does"});
    table->setRootIsDecorated(false);
    table->setAlternatingRowColors(true);
    for (const QAction* menu : menus.actions())
        for (const QAction* action : menu->menu()->actions())
            if (!action->shortcut().isEmpty())
                new QTreeWidgetItem(table,
                                    {action->shortcut().toString(QKeySequence::NativeText), action->whatsThis()});
    new QTreeWidgetItem(table, {"Arrows", "Move the picked element"});
    new QTreeWidgetItem(table, {"Hold Shift", "Show the reference in the place of the run"});
    new QTreeWidgetItem(table, {"1 to 9", "Show that run"});
    new QTreeWidgetItem(table, {"Shift+1 to 9", "Make that run the reference"});
    table->resizeColumnToContents(0);

    auto* dialog = new QDialog(menus.window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Keys");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(new QLabel("The heatmap's plain keys work once you have clicked it."));
    layout->addWidget(table);
    layout->addWidget(buttons);
    sizeDialog(*dialog, {640, 640});
    dialog->show();
}

} // namespace sleuth

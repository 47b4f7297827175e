#include "ui/window/module_dialog.h"

#include "ui/support/dialogs.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>

namespace sleuth {

std::optional<Request> askForModule(QWidget* parent) {
    QDialog dialog(parent);
    dialog.setWindowTitle("Open a module");
    auto* command = new QLineEdit;
    command->setObjectName("module");
    command->setPlaceholderText("pytest tests/test_model.py");
    command->setMinimumWidth(360);
    auto* folder = new QLineEdit(QDir::currentPath());
    folder->setObjectName("moduleFolder");
    auto* choose = new QPushButton("Choose…");
    choose->setAutoDefault(false);
    QObject::connect(choose, &QPushButton::clicked, &dialog, [&] {
        if (const QString path = askForFolder(&dialog, "Choose the folder to run it in"); !path.isEmpty())
            folder->setText(path);
    });
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        if (QProcess::splitCommand(command->text()).isEmpty())
            showProblem(&dialog, "Name a module, such as pytest.");
        else if (!QDir::setCurrent(folder->text()))
            showProblem(&dialog, "There is no folder " + folder->text() + " to run it in.");
        else
            dialog.accept();
    });
    auto* place = new QHBoxLayout;
    place->addWidget(folder);
    place->addWidget(choose);
    auto* form = new QFormLayout(&dialog);
    form->addRow("python -m", command);
    form->addRow("In the folder", place);
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;

    QStringList words = QProcess::splitCommand(command->text());
    Request request{.scenario = words.takeFirst().toStdString(), .isModule = true};
    for (const QString& word : words)
        request.arguments.push_back(word.toStdString());
    return request;
}

} // namespace sleuth

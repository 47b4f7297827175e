#include "ui/support/dialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace sleuth {

void showProblem(QWidget* parent, const QString& text) {
    QMessageBox box(QMessageBox::Warning, {}, text, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

int ask(QWidget* parent, const QString& question, const QStringList& answers) {
    QMessageBox box(QMessageBox::Question, {}, question, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    QList<QAbstractButton*> buttons;
    for (const QString& answer : answers)
        buttons << box.addButton(answer, QMessageBox::AcceptRole);
    box.exec();
    return static_cast<int>(buttons.indexOf(box.clickedButton()));
}

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion) {
    return QFileDialog::getSaveFileName(parent, title, suggestion);
}

QString askForFile(QWidget* parent, const QString& title, const QString& startIn) {
    return QFileDialog::getOpenFileName(parent, title, startIn);
}

} // namespace sleuth

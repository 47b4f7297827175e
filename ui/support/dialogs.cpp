#include "ui/support/dialogs.h"

#include "ui/support/text_scale.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>

namespace sleuth {

void sizeDialog(QWidget& dialog, QSize usual) {
    constexpr double shareOfScreen = 0.92; // The rest is for its frame.
    dialog.resize((usual * textScale()).boundedTo(dialog.screen()->availableSize() * shareOfScreen));
}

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
    QFileDialog dialog(parent, title, QFileInfo(suggestion).path());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggestion).suffix());
    dialog.selectFile(QFileInfo(suggestion).fileName());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString askForFile(QWidget* parent, const QString& title, const QString& startIn) {
    return QFileDialog::getOpenFileName(parent, title, startIn);
}

QStringList askForFiles(QWidget* parent, const QString& title, const QString& startIn) {
    return QFileDialog::getOpenFileNames(parent, title, startIn);
}

QString askForFolder(QWidget* parent, const QString& title) {
    return QFileDialog::getExistingDirectory(parent, title);
}

} // namespace sleuth

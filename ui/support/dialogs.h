#pragma once

#include <QSize>
#include <QStringList>

class QWidget;

namespace sleuth {

/// Gives it that size at the current scale, or as much of it as fits on the screen.
void sizeDialog(QWidget& dialog, QSize usual);

void showProblem(QWidget* parent, const QString& text);

/// Returns the position of the chosen answer, or -1 for Cancel.
[[nodiscard]] int ask(QWidget* parent, const QString& question, const QStringList& answers);

/// These return an empty path if the user cancels.
[[nodiscard]] QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion);
[[nodiscard]] QString askForFile(QWidget* parent, const QString& title, const QString& startIn);
[[nodiscard]] QStringList askForFiles(QWidget* parent, const QString& title, const QString& startIn);
[[nodiscard]] QString askForFolder(QWidget* parent, const QString& title);

} // namespace sleuth

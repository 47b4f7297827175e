#pragma once

#include <QWidget>

class QLabel;
class QPlainTextEdit;

namespace sleuth {

class Selection;

/// What the run on show printed and how it ended, with the lines marked that the reference run did not print.
class OutputPanel : public QWidget {
public:
    explicit OutputPanel(Selection& selection);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fill();

    Selection& selection_;
    QLabel* summary_;
    QPlainTextEdit* text_;
};

} // namespace sleuth

#pragma once

#include <QWidget>

class QLabel;

namespace sleuth {

class LinkedOutput;
class Selection;

/// What the run on show printed and how it ended, with the lines marked that the reference run did not print.
class OutputPanel : public QWidget {
public:
    explicit OutputPanel(Selection& selection);

    [[nodiscard]] const LinkedOutput* text() const { return text_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fill();

    Selection& selection_;
    QLabel* summary_;
    LinkedOutput* text_;
};

} // namespace sleuth

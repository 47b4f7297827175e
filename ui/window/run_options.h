#pragma once

#include "core/engine/investigate.h"
#include "ui/state/expected_answers.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace sleuth {

class InterpreterBox;

/// The command line's options, as controls. The rarer ones are behind a button, which names those that are set.
class RunOptions : public QWidget {
public:
    RunOptions();

    /// Takes what belongs to a scenario. The timeout and the numbers of runs stay as the user set them,
    /// unless the request has its own.
    void take(const Request& request);
    void setExpected(const ExpectedAnswers& expected);
    /// For the start page, and a saved case, which is run again with its own arguments and options.
    void setOnlyPython(bool only);
    /// Without a scenario.
    [[nodiscard]] Request request() const;
    [[nodiscard]] ExpectedAnswers expected() const;

private:
    [[nodiscard]] QWidget* makeForm();
    void summarize();

    InterpreterBox* python_;
    QLineEdit* arguments_;
    QToolButton* more_;
    QSpinBox* naturalRuns_;
    QSpinBox* timeout_;
    QLineEdit* seed_;
    QSpinBox* seeds_;
    QCheckBox* cpuFeatures_;
    QLineEdit* expected_;
    QLineEdit* relative_;
    QLineEdit* absolute_;
    QSpinBox* jobs_;
    /// As given. It keeps what has no control, and arguments that would not survive being shown and split again.
    Request given_;
};

} // namespace sleuth

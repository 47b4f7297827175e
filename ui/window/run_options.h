#pragma once

#include "core/analysis/investigate.h"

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

    /// Takes what belongs to a scenario. The timeout and the number of natural runs stay as the user set them,
    /// unless the request has its own.
    void take(const Request& request, const QString& expectedFile = {});
    /// For a saved case, which is run again with its own arguments and options.
    void setOnlyPython(bool only);
    /// Without a scenario.
    [[nodiscard]] Request request() const;
    /// Empty if there is none.
    [[nodiscard]] QString expectedFile() const;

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
    /// As given. It keeps what has no control, and arguments that would not survive being shown and split again.
    Request given_;
};

} // namespace sleuth

#pragma once

#include "core/analysis/investigate.h"

#include <QWidget>

class QLineEdit;
class QSpinBox;

namespace sleuth {

class InterpreterBox;

/// The command line's options, as controls.
class RunOptions : public QWidget {
public:
    RunOptions();

    /// Takes the interpreter and the arguments.
    void take(const Request& request);
    /// Without a scenario.
    [[nodiscard]] Request request() const;

private:
    InterpreterBox* python_;
    QLineEdit* arguments_;
    QSpinBox* naturalRuns_;
    QSpinBox* timeout_;
    /// As given, since not every argument survives being shown and split again: an empty one does not.
    std::vector<std::string> givenArguments_;
};

} // namespace sleuth

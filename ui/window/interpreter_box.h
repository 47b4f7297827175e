#pragma once

#include "ui/support/latest_job.h"

#include <QComboBox>

namespace sleuth {

struct Interpreter;

/// Its path, where it is from, and its versions.
[[nodiscard]] QString labelOf(const Interpreter& interpreter);

/// Chooses the interpreter. It looks for those on this machine when it is first opened, since that starts each.
class InterpreterBox : public QComboBox {
public:
    InterpreterBox();

    /// Empty to have one chosen.
    [[nodiscard]] QString python() const { return currentData().toString(); }
    void setPython(const QString& python);

    void showPopup() override;

private:
    int add(const QString& python, const QString& label);
    void browse();

    bool searched_ = false;
    QString chosen_;
    LatestJob search_;
};

} // namespace sleuth

#pragma once

#include "ui/support/latest_job.h"

#include <QComboBox>

namespace sleuth {

/// Chooses the interpreter. It looks for those on this machine when it is first opened, since that starts each.
class InterpreterBox : public QComboBox {
public:
    InterpreterBox();

    /// Empty to have one chosen.
    [[nodiscard]] QString python() const { return currentData().toString(); }
    void setPython(const QString& python);

    void showPopup() override;

private:
    int add(const QString& python, const QString& description);
    void browse();

    bool searched_ = false;
    QString chosen_;
    LatestJob search_;
};

} // namespace sleuth

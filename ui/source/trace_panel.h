#pragma once

#include "core/present/words/trace.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace sleuth {

/// A few sentences above a tree of stacks. A row whose file is on this machine leads to its line.
class TracePanel : public QWidget {
    Q_OBJECT
public:
    explicit TracePanel(const QString& name);

    void setTrace(const QString& summary, const std::vector<TraceRow>& rows);

Q_SIGNALS:
    void lineChosen(const sleuth::SourceLine& at);

private:
    QLabel* summary_;
    QTreeWidget* tree_;
    std::string text_;
};

} // namespace sleuth

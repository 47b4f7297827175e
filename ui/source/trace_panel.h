#pragma once

#include "core/present/words/trace.h"

#include <QWidget>

class QTreeWidget;

namespace sleuth {

class RichLabel;

/// A few sentences above a tree of stacks. A row leads to its line if that is the user's, or on this machine.
class TracePanel : public QWidget {
    Q_OBJECT
public:
    explicit TracePanel(const QString& name);

    void setTrace(const std::string& summary, const std::vector<TraceRow>& rows, const Case* found = nullptr);

Q_SIGNALS:
    void lineChosen(const sleuth::SourceLine& at);

private:
    RichLabel* summary_;
    QTreeWidget* tree_;
    std::string sentences_;
    std::string text_;
};

} // namespace sleuth

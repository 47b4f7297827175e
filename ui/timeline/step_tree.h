#pragma once

#include "core/present/timeline/outline.h"

#include <QTreeWidget>

namespace sleuth {

class StepBrowser;

/// A run's steps by iteration, phase and module. Rows are made as they are opened, so a long run costs no more.
class StepTree : public QTreeWidget {
public:
    explicit StepTree(StepBrowser& browser);

private:
    void fill();
    void addParts(QTreeWidgetItem& parent, const OutlineNode& node);
    void open(QTreeWidgetItem* item);
    void choose(const QTreeWidgetItem* item);
    void reveal();

    StepBrowser& browser_;
    std::optional<Outline> outline_;
    /// The rows that were opened to show the current step, and are closed when it moves on.
    std::vector<QTreeWidgetItem*> opened_;
    bool isSteering_ = false;
};

} // namespace sleuth

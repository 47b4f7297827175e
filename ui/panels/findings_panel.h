#pragma once

#include "core/present/words/finding_list.h"

#include <QWidget>

namespace sleuth {

class EntryList;
class Selection;

/// The findings by severity, and the notes. Choosing one leads to its cells, its runs and its lines.
class FindingsPanel : public QWidget {
    Q_OBJECT
public:
    explicit FindingsPanel(Selection& selection);

Q_SIGNALS:
    void findingChosen();

private:
    void fill();
    void markCurrent();
    void choose(int row);
    void toggleFold(int row);

    Selection& selection_;
    EntryList* list_;
    std::vector<FindingEntry> entries_;
    std::set<std::size_t> unfolded_;
};

} // namespace sleuth

#pragma once

#include "ui/support/entry_list.h"

namespace sleuth {

class CurrentCase;

/// What became of each finding of the earlier case, or of the run before an edit. A click shows its capture.
class ChangesPanel : public EntryList {
public:
    explicit ChangesPanel(CurrentCase& current);

private:
    void fill();

    CurrentCase& current_;
};

} // namespace sleuth

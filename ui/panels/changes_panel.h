#pragma once

#include "ui/support/entry_list.h"

namespace sleuth {

class Inquiry;

/// What became of each finding of the earlier case, or of the run before an edit. A click shows its capture.
class ChangesPanel : public EntryList {
public:
    explicit ChangesPanel(Inquiry& inquiry);

private:
    void fill();

    Inquiry& inquiry_;
};

} // namespace sleuth

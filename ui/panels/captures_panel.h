#pragma once

#include <QWidget>

namespace sleuth {

class Selection;

/// The tree of captures, with a filter by name.
class CapturesPanel : public QWidget {
public:
    explicit CapturesPanel(Selection& selection);
};

} // namespace sleuth

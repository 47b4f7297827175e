#pragma once

#include "core/hunt/view/hunt_view.h"

#include <QPersistentModelIndex>
#include <QWidget>

class QPlainTextEdit;

namespace sleuth {

class HuntModel;
class HuntTable;

/// The heatmap of a hunt, with its filter, overview and legend, and the words for the cell in hand.
class HuntMap : public QWidget {
    Q_OBJECT
public:
    HuntMap();

    /// May be null.
    void setView(const HuntViewPtr& view);
    /// Selects a cell, unless the filter hides it. Emits nothing.
    void reveal(const QString& op, const QString& dtype);

Q_SIGNALS:
    void cellChosen(const sleuth::Cell& cell);
    void cellActivated(const sleuth::Cell& cell);

private:
    void describeCell();

    HuntModel* cells_;
    HuntTable* table_;
    QPlainTextEdit* details_;
    QPersistentModelIndex hovered_;
};

} // namespace sleuth

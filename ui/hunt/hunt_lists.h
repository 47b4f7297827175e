#pragma once

#include "core/hunt/view/hunt_view.h"

#include <QTabWidget>

#include <array>

class QLabel;
class QPushButton;

namespace sleuth {

class CodeView;
class EntryList;

/// A hunt's hits with their scripts, its doubts, and what it did not test.
class HuntLists : public QTabWidget {
    Q_OBJECT
public:
    HuntLists();

    /// May be null.
    void setView(const HuntViewPtr& view);
    /// Selects the cell's worst hit, unless one of its hits is selected. False if it has none.
    bool selectHitOf(const Cell& cell);
    /// Emits `hitActivated`, if a hit is selected.
    void activateHit();

Q_SIGNALS:
    void cellWanted(const QString& op, const QString& dtype);
    void hitActivated(const sleuth::Hit& hit);

private:
    struct Tab {
        QString name;
        std::vector<HuntEntry> HuntView::*entries = nullptr;
        EntryList* list = nullptr;
    };

    [[nodiscard]] QWidget* makeHitsTab();
    void refill(const Tab& tab, const std::vector<HuntEntry>& before, const std::vector<HuntEntry>& entries);
    [[nodiscard]] const Hit* selectedHit() const;
    void showScript();

    HuntViewPtr view_;
    EntryList* hits_;
    std::array<Tab, 4> tabs_;
    QLabel* scriptName_;
    QPushButton* open_;
    CodeView* script_;
};

} // namespace sleuth

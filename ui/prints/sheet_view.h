#pragma once

#include "core/prints/sheet.h"
#include "core/prints/sparse_check.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace sleuth {

class KeyRow;
class PatternView;
class PrintText;

/// One capture's prints in panes that scroll together.
class SheetView : public QWidget {
    Q_OBJECT
public:
    SheetView();

    /// The sheet must keep its case alive.
    void showSheet(const std::shared_ptr<const PrintSheet>& sheet, std::optional<SparsePattern> pattern);
    void showPicked(std::optional<std::uint64_t> element);

Q_SIGNALS:
    void picked(std::uint64_t element);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Pane {
        QWidget* frame;
        PrintText* text;
        QLabel* pickedLoss;
    };

    void addPane(const JudgedPrint& column);
    void link(PrintText& text);
    void arrangePanes();
    void showKey();

    std::shared_ptr<const PrintSheet> sheet_;
    QLabel* caption_;
    QLabel* pickedValue_;
    QLabel* failures_;
    PatternView* pattern_;
    QGridLayout* grid_;
    KeyRow* key_;
    std::vector<Pane> panes_;
    bool following_ = false;
};

} // namespace sleuth

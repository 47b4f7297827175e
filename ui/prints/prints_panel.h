#pragma once

#include "core/prints/sheet.h"
#include "ui/state/selection.h"
#include "ui/support/latest_job.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QStackedWidget;

namespace sleuth {

class OverviewView;
class PrintOptionsBar;
class SheetView;

/// The selected capture as each printer shows it, or an overview of all captures. Prints only while it is visible.
class PrintsPanel : public QWidget {
public:
    /// `ranHere` says whether the selected case was run on this machine, and not read from a file. Only then is its own
    /// interpreter started.
    explicit PrintsPanel(
        Selection& selection, std::function<bool()> ranHere = [] { return true; });

protected:
    void showEvent(QShowEvent* event) override;

private:
    enum View { OneCapture, AllCaptures };

    [[nodiscard]] QWidget* makeViewButtons();
    void follow(Selection::Scope scope);
    void openCapture(const QString& name);
    void refresh();
    void printOne();
    void printAll();
    void showMessage(const QString& message);
    [[nodiscard]] PrintPlan plan();
    [[nodiscard]] bool takesKeptPrints() const;

    Selection& selection_;
    std::function<bool()> ranHere_;
    QButtonGroup* views_;
    PrintOptionsBar* bar_;
    QLabel* message_;
    SheetView* sheet_;
    OverviewView* overview_;
    QStackedWidget* pages_;
    std::vector<std::shared_ptr<PrintHost>> hosts_;
    /// By view: whether it shows the present selection and options.
    std::array<bool, 2> current_{};
    std::string scenarioName_;
    LatestJob job_;
};

} // namespace sleuth

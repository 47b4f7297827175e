#pragma once

#include "ui/state/investigator.h"
#include "ui/state/selection.h"

#include <QMainWindow>

namespace sleuth {

class VerdictBanner;

/// Wires the panels to the investigator and the selection.
class MainWindow : public QMainWindow {
public:
    MainWindow();

    /// Shows the request's scenario. Never runs it.
    void open(const Request& request);
    void run();

    /// Nothing is running, and nothing is still being drawn.
    [[nodiscard]] bool idle() const;

private:
    void addToolbar();

    Request request_;
    Selection selection_;
    Investigator investigator_;
    VerdictBanner* banner_;
    QAction* run_ = nullptr;
};

} // namespace sleuth

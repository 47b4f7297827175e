#pragma once

#include "core/hunt/view/hunt_view.h"

#include <QWidget>

class QLabel;
class QProgressBar;

namespace sleuth {

class HuntForm;
class HuntLists;
class HuntMap;
class HuntRunner;
class VerdictBanner;

/// What to hunt, how far it has got, and the heatmap beside the lists.
class HuntPage : public QWidget {
    Q_OBJECT
public:
    HuntPage(HuntRunner& runner, QAction* start, QAction* stop, QAction* resume);

    [[nodiscard]] HuntForm& form() const { return *form_; }

Q_SIGNALS:
    void hitActivated(const sleuth::Hit& hit);

private:
    void showState();
    void showVerdict();
    void showProgress();

    HuntRunner& runner_;
    HuntViewPtr shown_;
    HuntForm* form_;
    QProgressBar* bar_;
    QLabel* progress_;
    QLabel* folder_;
    VerdictBanner* banner_;
    HuntMap* map_;
    HuntLists* lists_;
};

} // namespace sleuth

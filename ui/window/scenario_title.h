#pragma once

#include "core/model/scenario.h"

#include <QLabel>

namespace sleuth {

/// A built-in scenario's title, with links to its report and to the other variants of its file. Hidden for a script.
class ScenarioTitle : public QLabel {
    Q_OBJECT
public:
    ScenarioTitle();

    void setScenario(const Scenario& scenario);

Q_SIGNALS:
    void scenarioChosen(const QString& name);

private:
    std::string shown_;
};

} // namespace sleuth

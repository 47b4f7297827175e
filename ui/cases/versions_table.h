#pragma once

#include "core/present/heatmap/heatmap.h"

#include <QTableWidget>

#include <algorithm>

namespace sleuth {

/// Scenarios against interpreters, filled as the cases come in.
class VersionsTable : public QTableWidget {
    Q_OBJECT
public:
    VersionsTable();

    void begin(const std::vector<std::string>& scenarios, const std::vector<std::string>& interpreters);
    /// `index` counts the first scenario on each interpreter, then the second, and so on.
    void add(std::size_t index, Case found);

    /// Every cell has its case.
    [[nodiscard]] bool isWhole() const { return !known_.empty() && std::ranges::count(known_, false) == 0; }
    [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
    [[nodiscard]] const std::vector<std::string>& interpreters() const { return interpreters_; }

Q_SIGNALS:
    void caseChosen(const sleuth::CasePtr& found, const QString& name);

private:
    void fill();

    std::vector<std::string> interpreters_;
    std::vector<Case> cases_;
    std::vector<bool> known_;
};

} // namespace sleuth

#pragma once

#include <QTabWidget>

namespace sleuth {

class ChangesPanel;
class FilesPanel;
class CurrentCase;
class OutputPanel;
class SourcePanel;
class TracePanel;
struct SourceLine;

/// What lies behind the selected finding: its source, its origin, and what the run printed.
class DetailTabs : public QTabWidget {
public:
    explicit DetailTabs(CurrentCase& current);

    /// Brings up the tab that says most about the selected finding.
    void showFinding();
    void showLine(const SourceLine& at);

private:
    void showSubject();
    void showChanges();
    void showOrigin();
    void showMemcheck();

    CurrentCase& current_;
    SourcePanel* source_;
    TracePanel* origin_;
    TracePanel* memcheck_;
    OutputPanel* output_;
    FilesPanel* files_;
    ChangesPanel* changes_;
};

} // namespace sleuth

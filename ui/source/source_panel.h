#pragma once

#include "core/present/words/places.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;
class QVBoxLayout;

namespace sleuth {

class CodeView;
class CurrentCase;

/// The script, to edit, with the selected finding's lines marked. Lines in other files are shown read-only.
class SourcePanel : public QWidget {
public:
    explicit SourcePanel(CurrentCase& current);

    void showLine(const SourceLine& at);
    /// Goes to the most telling line of the selected finding.
    void showFinding();

private:
    void findPlaces();
    [[nodiscard]] bool isScript(const QString& path) const;
    void showFile(const QString& path);
    void refresh();

    CurrentCase& current_;
    QLabel* fileName_;
    QPushButton* back_;
    QStackedWidget* views_;
    CodeView* script_;
    CodeView* other_;
    QVBoxLayout* links_;
    std::vector<Place> places_;
    /// The file in the read-only view; empty while the script is on show.
    QString otherPath_;
};

} // namespace sleuth

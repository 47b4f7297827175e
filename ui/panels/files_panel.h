#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace sleuth {

class EntryList;
class CurrentCase;
struct Comparison;

/// The files that are compared, and what counts as equal. Every change compares them again.
class FilesPanel : public QWidget {
public:
    explicit FilesPanel(CurrentCase& current);

private:
    QPushButton* addButton(const char* name, const QString& text, const QString& tip, void (FilesPanel::*perform)());
    void refresh();
    void change(const std::function<void(Comparison&)>& edit);
    void addFiles();
    void addFolder();
    void pastePrint();
    void makeReference();
    void remove();
    void takeTolerance();
    void enableButtons();

    CurrentCase& current_;
    EntryList* list_;
    QWidget* controls_;
    QPushButton* first_ = nullptr;
    QPushButton* remove_ = nullptr;
    QCheckBox* tolerant_;
    QLineEdit* relative_;
    QLineEdit* absolute_;
    QLabel* problem_;
    QStringList listed_;
};

} // namespace sleuth

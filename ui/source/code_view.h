#pragma once

#include "core/present/words/places.h"

#include <QPlainTextEdit>

namespace sleuth {

class Highlighter;

/// Source with line numbers, highlighting, and marks on the lines that a finding names.
class CodeView : public QPlainTextEdit {
public:
    /// Without a document it has its own.
    CodeView(const QString& name, QTextDocument* document);

    void setLanguageOf(const QString& path);
    /// All of them must lie in this file.
    void setMarks(std::vector<Place> marks);
    [[nodiscard]] const std::vector<Place>& marks() const { return marks_; }
    void goToLine(int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void placeGutter();
    void paintGutter();
    void restyle();
    /// Those of the selection, by one level.
    void shiftLines(bool outwards);
    [[nodiscard]] QColor colourOf(const Place& mark) const;

    QWidget* gutter_;
    Highlighter* highlighter_ = nullptr;
    std::vector<Place> marks_;
    bool python_ = true;
};

} // namespace sleuth

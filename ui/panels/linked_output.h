#pragma once

#include "core/present/words/line_links.h"

#include <QPlainTextEdit>

namespace sleuth {

/// A program's text, read-only, in which every line of the user's code that it names can be clicked.
class LinkedOutput : public QPlainTextEdit {
    Q_OBJECT
public:
    LinkedOutput();

    void setOutput(const QString& text, std::span<const std::string> userFiles);

Q_SIGNALS:
    void lineChosen(const sleuth::SourceLine& at);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void typeset();

    std::string text_;
    /// An anchor's name is its position here.
    std::vector<LineLink> links_;
};

} // namespace sleuth

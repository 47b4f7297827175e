#pragma once

#include <QWidget>

#include <functional>

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace sleuth {

/// Finds text in an editor as it is typed, whatever its case. Hidden until it is opened.
class FindBar : public QWidget {
public:
    /// `editor` gives the one that is on show.
    explicit FindBar(std::function<QPlainTextEdit&()> editor);

    /// Starts from the editor's selection.
    void open();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Match { Here, Next, Previous };

    void goTo(Match match);
    void dismiss();

    std::function<QPlainTextEdit&()> editor_;
    QLineEdit* field_;
    QLabel* count_;
};

} // namespace sleuth

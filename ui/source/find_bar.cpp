#include "ui/source/find_bar.h"

#include "ui/support/icon_button.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

#include <algorithm>

namespace sleuth {

FindBar::FindBar(std::function<QPlainTextEdit&()> editor)
    : editor_(std::move(editor)), field_(new QLineEdit), count_(new QLabel) {
    field_->setObjectName("findText");
    field_->setPlaceholderText("Find");
    field_->installEventFilter(this);
    count_->setObjectName("findCount");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(field_, 1);
    layout->addWidget(count_);
    const auto add = [&](const IconButton& button, std::function<void()> perform) {
        QToolButton* made = makeButton(button);
        connect(made, &QToolButton::clicked, this, std::move(perform));
        layout->addWidget(made);
    };
    add({"findPrevious", "expand_less", "↑", "Go to the match before (Shift+Return)"},
        [this] { goTo(Match::Previous); });
    add({"findNext", "expand_more", "↓", "Go to the next match (Return)"}, [this] { goTo(Match::Next); });
    add({"findClose", "close", "×", "Go back to the text (Esc)"}, [this] { dismiss(); });
    connect(field_, &QLineEdit::textChanged, this, [this] { goTo(Match::Here); });
    hide();
}

void FindBar::open() {
    if (const QString selected = editor_().textCursor().selectedText();
        !selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator))
        field_->setText(selected);
    show();
    field_->setFocus();
    field_->selectAll();
}

void FindBar::dismiss() {
    editor_().setFocus();
    hide();
}

void FindBar::goTo(Match match) {
    QPlainTextEdit& editor = editor_();
    const QString text = editor.toPlainText();
    const QString wanted = field_->text();
    std::vector<int> starts;
    for (qsizetype at = 0; !wanted.isEmpty() && (at = text.indexOf(wanted, at, Qt::CaseInsensitive)) >= 0;
         at += wanted.size())
        starts.push_back(static_cast<int>(at));
    QTextCursor cursor = editor.textCursor();
    if (starts.empty()) {
        count_->setText(wanted.isEmpty() ? "" : "no match");
        cursor.setPosition(cursor.selectionStart());
        return editor.setTextCursor(cursor);
    }
    const int from = match == Match::Next ? cursor.selectionEnd() : cursor.selectionStart();
    const auto following = static_cast<std::size_t>(std::ranges::lower_bound(starts, from) - starts.begin());
    const std::size_t chosen = (following + (match == Match::Previous ? starts.size() - 1 : 0)) % starts.size();
    cursor.setPosition(starts[chosen]);
    cursor.setPosition(starts[chosen] + static_cast<int>(wanted.size()), QTextCursor::KeepAnchor);
    editor.setTextCursor(cursor);
    count_->setText(QString("%1 of %2").arg(chosen + 1).arg(starts.size()));
}

bool FindBar::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return QWidget::eventFilter(watched, event);
    const auto& key = static_cast<QKeyEvent&>(*event);
    const bool isReturn =
        (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) && !key.modifiers().testFlag(Qt::ControlModifier);
    if (!isReturn && key.key() != Qt::Key_Escape)
        return false;
    event->accept(); // Or Esc would stop the run.
    if (event->type() == QEvent::KeyPress && isReturn)
        goTo(key.modifiers().testFlag(Qt::ShiftModifier) ? Match::Previous : Match::Next);
    else if (event->type() == QEvent::KeyPress)
        dismiss();
    return true;
}

} // namespace sleuth

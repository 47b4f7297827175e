#pragma once

#include "core/prints/sheet.h"

#include <QPlainTextEdit>

namespace sleuth {

/// One print, with its numbers marked by what they lose.
class PrintText : public QPlainTextEdit {
    Q_OBJECT
public:
    PrintText(std::shared_ptr<const PrintSheet> sheet, const JudgedPrint& column);

    /// Frames its number, and scrolls to it. Gives its loss; nothing if the print has no say on that element.
    std::optional<Loss> showPicked(std::optional<std::uint64_t> element);

    /// The place among the stored values of the first number in view. Scrolling to it aligns prints whose lines differ.
    [[nodiscard]] std::uint64_t firstInView() const;
    void scrollToStored(std::uint64_t stored);

    /// In the viewport. Null if the element is not shown.
    [[nodiscard]] QRectF areaOf(std::uint64_t element) const;

Q_SIGNALS:
    void picked(std::uint64_t element);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    using Marks = std::vector<const LossMark*>;

    /// The first whose number ends at or after the position.
    [[nodiscard]] Marks::const_iterator markFrom(int position) const;
    [[nodiscard]] const LossMark* markAt(int position) const;
    [[nodiscard]] const LossMark* markOf(std::optional<std::uint64_t> element) const;
    [[nodiscard]] QRectF areaOf(const LossMark& mark) const;
    [[nodiscard]] int lineOf(const LossMark& mark) const;

    std::shared_ptr<const PrintSheet> sheet_;
    const JudgedPrint& column_;
    Marks inTextOrder_;
    const LossMark* picked_ = nullptr;
};

} // namespace sleuth

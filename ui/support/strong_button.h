#pragma once

#include <QPushButton>

namespace sleuth {

/// The one thing to press next. It is filled with the theme's accent, whatever the style.
class StrongButton : public QPushButton {
public:
    StrongButton(const char* name, const QString& text, const char* iconName);

    /// Makes it wide enough for another text, so that changing to that one moves nothing.
    void reserveRoomFor(const QString& text) { widest_ = text; }

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString widest_;
    QIcon disabledIcon_;
};

} // namespace sleuth

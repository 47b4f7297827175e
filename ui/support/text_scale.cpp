#include "ui/support/text_scale.h"

#include <QApplication>
#include <QPointer>
#include <QProxyStyle>
#include <QToolTip>
#include <QWidget>

#include <utility>

namespace sleuth {
namespace {

double currentScale = 1;

class ScalingStyle : public QProxyStyle {
public:
    using QProxyStyle::QProxyStyle;

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        static constexpr std::array followers{
            PM_SmallIconSize,           PM_ButtonIconSize,          PM_ToolBarIconSize, PM_TabBarIconSize,
            PM_ListViewIconSize,        PM_MessageBoxIconSize,      PM_IndicatorWidth,  PM_IndicatorHeight,
            PM_ExclusiveIndicatorWidth, PM_ExclusiveIndicatorHeight};
        const int usual = QProxyStyle::pixelMetric(metric, option, widget);
        return std::ranges::count(followers, metric) > 0 ? scaled(usual) : usual;
    }
};

QFont enlarged(QFont font, double ratio) {
    if (font.pointSizeF() > 0)
        font.setPointSizeF(font.pointSizeF() * ratio);
    else
        font.setPixelSize(qRound(font.pixelSize() * ratio));
    return font;
}

/// The sizes that a widget was given, and that therefore do not follow the application's font.
class GivenSizes {
public:
    explicit GivenSizes(QWidget* widget)
        : widget_(widget), font_(widget->font()), least_(widget->minimumSize()), most_(widget->maximumSize()) {}

    void enlarge(double ratio) const {
        if (!widget_)
            return;
        if (widget_->testAttribute(Qt::WA_SetFont) && (font_.resolveMask() & QFont::SizeResolved) != 0)
            widget_->setFont(enlarged(font_, ratio));
        // A widget that has changed its limits has followed the font by itself.
        if (widget_->isWindow() || widget_->maximumSize() != most_)
            return;
        const auto limit = [ratio](int most) { return most == QWIDGETSIZE_MAX ? most : qRound(most * ratio); };
        const QSize most(limit(most_.width()), limit(most_.height()));
        if (most == most_)
            return;
        widget_->setMinimumSize(least_.width() == most_.width() ? most.width() : least_.width(),
                                least_.height() == most_.height() ? most.height() : least_.height());
        widget_->setMaximumSize(most);
    }

private:
    QPointer<QWidget> widget_;
    QFont font_;
    QSize least_;
    QSize most_;
};

} // namespace

double textScale() {
    return currentScale;
}

int scaled(int pixels) {
    return qRound(pixels * currentScale);
}

void setTextScale(double scale) {
    static const QFont usual = QApplication::font();
    const double ratio = scale / std::exchange(currentScale, scale);
    std::vector<GivenSizes> given;
    for (QWidget* widget : QApplication::allWidgets())
        given.emplace_back(widget);
    QApplication::setFont(enlarged(usual, scale));
    QToolTip::setFont(QApplication::font());
    for (const GivenSizes& sizes : given)
        sizes.enlarge(ratio);
}

QStyle* scalingStyle(const QString& name) {
    return new ScalingStyle(name);
}

} // namespace sleuth

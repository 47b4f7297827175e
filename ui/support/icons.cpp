#include "ui/support/icons.h"

#include <QFontDatabase>
#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

namespace sleuth {
namespace {

constexpr auto iconFamily = "Material Icons";
/// A multiple of the grid that the icons were drawn on.
constexpr int glyphSize = 96;

/// Takes its colour when it is drawn, so that no button needs a new icon when the theme changes.
class GlyphEngine : public QIconEngine {
public:
    GlyphEngine(const char* name, QPalette::ColorRole ink) : ink_(ink) {
        QFont font(iconFamily);
        font.setPixelSize(glyphSize);
        // The font has a ligature for each name.
        outline_.addText(0, glyphSize, font, name);
    }

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State /*state*/) override {
        const double side = std::min(box.width(), box.height());
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(box).center() - QPointF(side, side) / 2);
        painter->scale(side / glyphSize, side / glyphSize);
        painter->fillPath(outline_, QGuiApplication::palette().color(group, ink_));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new GlyphEngine(*this); }

private:
    QPainterPath outline_;
    QPalette::ColorRole ink_;
};

} // namespace

QIcon icon(const char* name, QPalette::ColorRole ink) {
    static const bool isInstalled = QFontDatabase::hasFamily(iconFamily);
    return isInstalled ? QIcon(new GlyphEngine(name, ink)) : QIcon();
}

} // namespace sleuth

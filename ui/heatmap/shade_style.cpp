#include "ui/heatmap/shade_style.h"

#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QIcon>
#include <QPainter>
#include <QPalette>

#include <span>

namespace sleuth {
namespace {

constexpr std::array<QRgb, 9> viridis{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                      0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
constexpr std::array<QRgb, 5> blueToRed{0x1f5aa6, 0x86b6dc, 0xf2f0ee, 0xee9f80, 0xab1f2c};
/// Okabe and Ito's colours and four of Tol's, which stay apart under the common kinds of colour blindness.
constexpr std::array<QRgb, allCauses.size()> causeColours{0xc85200, 0xe69f00, 0xcc79a7, 0x882255, 0x332288, 0xf0e442,
                                                          0x0072b2, 0x44aa99, 0x009e73, 0xaa4499, 0x56b4e9};

ShadeStyle filled(const QColor& fill, const QString& glyph, const QString& name) {
    return {fill, inkOn(fill), glyph, name};
}

} // namespace

QColor barColour(const Scale& scale, double place) {
    const auto stops = scale.kind == Scale::Kind::Signed ? std::span<const QRgb>(blueToRed) : viridis;
    const double position = std::clamp(place, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return blend(stops[below], stops[below + 1], position - static_cast<double>(below));
}

ShadeStyle styleOf(Shade shade, const Scale& scale, const QPalette& palette) {
    if (isStep(shade))
        return filled(barColour(scale, scale.placeOf(shade)), {}, {});
    if (const auto cause = causeOf(shade))
        return filled(causeColours.at(static_cast<std::size_t>(*cause)), QChar(wordsFor(*cause).glyph),
                      fromUtf8(wordsFor(*cause).name));
    const auto neutral = [&](double strength, const QString& glyph, const QString& name) {
        return ShadeStyle{blend(palette.color(QPalette::Base), palette.color(QPalette::Text), strength),
                          faintInk(palette), glyph, name};
    };
    switch (shade) {
    case Shade::NotStored:
        return neutral(0.1, "∷", "not stored");
    case Shade::NoFinding:
        return neutral(0.1, {}, "no finding");
    case Shade::Same:
        return neutral(0.1, {}, "same bits");
    case Shade::Defined:
        return neutral(0.1, {}, "defined");
    case Shade::Opaque:
        return filled(0x8a8f98, "#", "raw bytes");
    case Shade::Noted:
        return filled(0x8a8f98, "n", "differs, but reaches no result");
    case Shade::Differs:
        return filled(0xe69f00, "≠", "differs, with no distance to give");
    case Shade::Undefined:
        return filled(0x7b3fb5, "!", "undefined");
    case Shade::BelowRange:
        return filled(barColour(scale, 0), "−", "below the range");
    case Shade::AboveRange:
        return filled(barColour(scale, 1), "+", "above the range");
    case Shade::MinusInfinity:
        return filled(barColour(scale, 0), "−I", "−inf");
    case Shade::PlusInfinity:
        return filled(barColour(scale, 1), "I", "+inf");
    case Shade::NotANumber:
        return {Qt::black, QColor(0xff5cff), "X", "NaN"};
    default:
        return neutral(0, {}, {});
    }
}

void paintSwatch(QPainter& painter, const QRectF& box, const ShadeStyle& style) {
    painter.save();
    painter.fillRect(box, style.fill);
    QFont font = painter.font();
    font.setBold(true);
    font.setPixelSize(qRound(box.height() * 0.72));
    painter.setFont(font);
    painter.setPen(style.ink);
    painter.drawText(box, Qt::AlignCenter, style.glyph);
    painter.restore();
}

QIcon swatchIcon(Shade shade, const QPalette& palette) {
    QIcon icon;
    for (const int size : {16, 24, 32, 48}) {
        QPixmap pixmap(size, size);
        QPainter painter(&pixmap);
        paintSwatch(painter, pixmap.rect(), styleOf(shade, {}, palette));
        painter.end();
        icon.addPixmap(pixmap);
        icon.addPixmap(pixmap, QIcon::Selected);
    }
    return icon;
}

} // namespace sleuth

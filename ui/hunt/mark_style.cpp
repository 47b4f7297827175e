#include "ui/hunt/mark_style.h"

#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QPalette>

namespace sleuth {

ShadeStyle styleOf(HuntMark mark, const QPalette& palette) {
    const HuntMarkLook look = lookOf(mark);
    const QColor colour = look.colour ? QColor::fromRgb(*look.colour) : palette.color(QPalette::Text);
    const QColor fill = blend(palette.color(QPalette::Base), colour, look.strength);
    return {fill, mark >= HuntMark::Untested ? inkOn(fill) : faintInk(palette), fromUtf8(look.glyph),
            fromUtf8(look.name)};
}

} // namespace sleuth

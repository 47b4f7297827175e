#include "core/present/heatmap/colours.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace sleuth {
namespace {

constexpr std::array<Colour, 9> viridis{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                        0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
constexpr std::array<Colour, 5> blueToRed{0x1f5aa6, 0x86b6dc, 0xf2f0ee, 0xee9f80, 0xab1f2c};

} // namespace

Colour colourOnBar(const Scale& scale, double place) {
    const auto stops = scale.kind == Scale::Kind::Signed ? std::span<const Colour>(blueToRed) : viridis;
    const double position = std::clamp(place, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    Colour colour = 0;
    for (const int shift : {0, 8, 16}) {
        const double channel = std::lerp(stops[below] >> shift & 0xFF, stops[below + 1] >> shift & 0xFF,
                                         position - static_cast<double>(below));
        colour |= static_cast<Colour>(std::lround(channel)) << shift;
    }
    return colour;
}

ShadeLook lookOf(Shade shade, const Scale& scale) {
    if (isStep(shade))
        return {colourOnBar(scale, scale.placeOf(shade))};
    if (const auto cause = causeOf(shade))
        return {wordsFor(*cause).colour, std::string(1, wordsFor(*cause).glyph), std::string(wordsFor(*cause).name)};
    switch (shade) {
    case Shade::NotStored:
        return {std::nullopt, "∷", "not stored"};
    case Shade::NoFinding:
        return {std::nullopt, "", "no finding"};
    case Shade::Same:
        return {std::nullopt, "", "same bits"};
    case Shade::Defined:
        return {std::nullopt, "", "defined"};
    case Shade::Opaque:
        return {0x8a8f98, "#", "raw bytes"};
    case Shade::Noted:
        return {0x8a8f98, "n", "differs, but is in no result"};
    case Shade::Differs:
        return {0xe69f00, "≠", "differs in its bits only"};
    case Shade::Undefined:
        return {0x7b3fb5, "!", "undefined"};
    case Shade::BelowRange:
        return {colourOnBar(scale, 0), "−", "below the range"};
    case Shade::AboveRange:
        return {colourOnBar(scale, 1), "+", "above the range"};
    case Shade::MinusInfinity:
        return {colourOnBar(scale, 0), "−I", "−inf"};
    case Shade::PlusInfinity:
        return {colourOnBar(scale, 1), "I", "+inf"};
    case Shade::NotANumber:
        return {0xff3dd6, "X", "NaN", 0x000000}; // On neither colour bar.
    default:
        return {};
    }
}

std::string explainShade(Shade shade) {
    if (const auto cause = causeOf(shade)) {
        const std::string dependsOn(wordsFor(*cause).dependsOn);
        return *cause == Cause::NonFinite ? "The value is NaN or inf."
               : *cause == Cause::Wrong   ? "The value is the same in every run, and is not the expected answer."
               : dependsOn.empty()        ? "The value is not the same in all files."
                                          : "The value depends on " + dependsOn + ".";
    }
    switch (shade) {
    case Shade::NotStored:
        return "The sparse tensor keeps no value here.";
    case Shade::NoFinding:
        return "Nothing that was varied changed the value. It may still be wrong.";
    case Shade::Same:
        return "The value agrees with the one that it is compared with.";
    case Shade::Defined:
        return "Valgrind saw every bit of the value come from memory that was written.";
    case Shade::Undefined:
        return "Valgrind saw some bits of the value come from memory that was never written.";
    case Shade::Opaque:
        return "The value is no number, so it has no place on the colour bar.";
    case Shade::Noted:
        return "The value changes between runs, but nothing that your script prints or saves does.";
    case Shade::Differs:
        return "The difference has no size: a zero's sign, a mask or a scale differs, or only one run stores it.";
    case Shade::BelowRange:
    case Shade::AboveRange:
        return "The value lies past the end of the colour bar. N fits the bar to this run.";
    case Shade::MinusInfinity:
    case Shade::PlusInfinity:
        return "Infinite, as after an overflow or a division by zero.";
    case Shade::NotANumber:
        return "Not a number, as after 0/0 or inf − inf. Garbage can look like this too.";
    default:
        return "";
    }
}

} // namespace sleuth

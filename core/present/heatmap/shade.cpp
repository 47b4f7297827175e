#include "core/present/heatmap/shade.h"

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

constexpr int numberOf(Shade shade) {
    return static_cast<int>(shade);
}

constexpr int lastStep = numberOf(Shade::LastStep) - numberOf(Shade::FirstStep);
constexpr int lastSignedStep = lastStep / 2;

} // namespace

Shade shadeOf(Cause cause) {
    return static_cast<Shade>(numberOf(Shade::WorstCause) - static_cast<int>(cause));
}

std::optional<Cause> causeOf(Shade shade) {
    if (shade < Shade::MildestCause || shade > Shade::WorstCause)
        return std::nullopt;
    return static_cast<Cause>(numberOf(Shade::WorstCause) - numberOf(shade));
}

Scale Scale::spanning(double low, double high) {
    if (low < 0) {
        const double reach = std::max(-low, high);
        return {Kind::Signed, -reach, reach};
    }
    return low < high ? Scale{Kind::Linear, low, high} : Scale{Kind::Linear, 0, high > 0 ? high : 1};
}

Shade Scale::shadeOf(double value) const {
    if (std::isnan(value))
        return Shade::NotANumber;
    if (std::isinf(value))
        return value > 0 ? Shade::PlusInfinity : Shade::MinusInfinity;
    if (value < low || value > high)
        return value < low ? Shade::BelowRange : Shade::AboveRange;
    const auto nearest = [](double fraction, int last) { return static_cast<int>(std::lround(fraction * last)); };
    int step = lastStep;
    if (kind == Kind::Signed)
        step = 2 * nearest(std::abs(value) / high, lastSignedStep) + (value < 0 ? 1 : 0);
    else if (low < high && kind == Kind::Linear)
        step = nearest((value - low) / (high - low), lastStep);
    else if (const double decades = std::log10(high) - std::log10(low); decades > 0)
        step = nearest((std::log10(value) - std::log10(low)) / decades, lastStep);
    return static_cast<Shade>(numberOf(Shade::FirstStep) + step);
}

double Scale::placeOf(Shade step) const {
    const int number = numberOf(step) - numberOf(Shade::FirstStep);
    if (kind != Kind::Signed)
        return static_cast<double>(number) / lastStep;
    const int distance = number / 2;
    return 0.5 + (number % 2 == 0 ? 0.5 : -0.5) * distance / lastSignedStep;
}

} // namespace sleuth

#include "core/formats/printed/number.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace sleuth::printed {
namespace {

using Kind = PrintedNumber::Kind;

/// The largest double, written out with many decimals, is shorter.
constexpr std::size_t longestNumber = 1000;

bool isHexDigit(char letter) {
    return isDigit(letter) || (letter >= 'a' && letter <= 'f');
}

/// The digits of `(0x7fc00001)`, or none.
std::string_view takeHex(Cursor& cursor) {
    Cursor ahead = cursor;
    if (!ahead.take("(0x"))
        return {};
    while (isHexDigit(ahead.peek()))
        ++ahead.at;
    const std::string_view digits = TextSpan{cursor.at + 3, ahead.at}.of(cursor.text);
    if (digits.empty() || !ahead.take(")"))
        return {};
    cursor = ahead;
    return digits;
}

void takeBits(Cursor& cursor, Decimal& decimal) {
    Cursor ahead = cursor;
    const std::string_view digits = takeHex(ahead);
    decimal.hasBits = !digits.empty() &&
                      std::from_chars(digits.data(), digits.data() + digits.size(), decimal.bits, 16).ec == std::errc();
    if (decimal.hasBits)
        cursor = ahead;
}

std::optional<long double> valueOf(const std::string& written) {
    long double wide = 0;
    if (std::from_chars(written.data(), written.data() + written.size(), wide).ec != std::errc())
        return std::nullopt;
    // Rounding twice can miss the nearest double.
    double narrow = 0;
    const bool fits = std::from_chars(written.data(), written.data() + written.size(), narrow).ec == std::errc();
    return fits && narrow != static_cast<double>(wide) ? std::nextafter(wide, static_cast<long double>(narrow)) : wide;
}

std::optional<Decimal> takeUnsigned(Cursor& cursor, int scale, Kind& kind) {
    Decimal decimal;
    if (cursor.take("nan") || cursor.take("NaN")) {
        kind = Kind::Float;
        decimal.value = std::numeric_limits<long double>::quiet_NaN();
        takeBits(cursor, decimal);
        return decimal;
    }
    if (cursor.take("inf") || cursor.take("Inf")) {
        kind = Kind::Float;
        decimal.value = std::numeric_limits<long double>::infinity();
        return decimal;
    }

    std::string digits;
    const auto takeDigits = [&] {
        const std::size_t before = digits.size();
        for (; isDigit(cursor.peek()) && digits.size() < longestNumber; ++cursor.at)
            digits += cursor.peek();
        return static_cast<int>(digits.size() - before);
    };
    if (takeDigits() == 0)
        return std::nullopt;
    decimal.lastPlace = scale;
    if (cursor.take(".")) {
        kind = Kind::Float;
        decimal.lastPlace -= takeDigits();
    }
    if (cursor.take("e") || cursor.take("E")) {
        kind = Kind::Float;
        const bool negative = !cursor.take("+") && cursor.take("-");
        const auto exponent = cursor.takeCount();
        if (!exponent || *exponent > 9999)
            return std::nullopt;
        decimal.lastPlace += static_cast<int>(*exponent) * (negative ? -1 : 1);
    }
    const auto value = valueOf(digits + "e" + std::to_string(decimal.lastPlace));
    if (!value)
        return std::nullopt;
    decimal.value = *value;
    return decimal;
}

/// `+2.j`. NumPy pads a real part with blanks, so only the `j` tells this from a next element.
std::optional<Decimal> takeImaginary(Cursor& cursor) {
    Cursor ahead = cursor;
    ahead.skipBlanks();
    const bool negative = ahead.take("-") || ahead.take("+-"); // torch 1.8 joins -0 so.
    if (!negative && !ahead.take("+"))
        return std::nullopt;
    ahead.skipBlanks();
    Kind unused = Kind::Float;
    std::optional<Decimal> imaginary = takeUnsigned(ahead, 0, unused);
    if (!imaginary || !ahead.take("j"))
        return std::nullopt;
    imaginary->value = negative ? -imaginary->value : imaginary->value;
    cursor = ahead;
    return imaginary;
}

bool takeValue(Cursor& cursor, int scale, PrintedNumber& number) {
    if (const bool isTrue = cursor.take("True"); isTrue || cursor.take("False")) {
        number.kind = Kind::Bool;
        number.real.value = isTrue ? 1 : 0;
        takeBits(cursor, number.real);
        return true;
    }
    if (cursor.take("bytes")) {
        number.kind = Kind::Bytes;
        return !takeHex(cursor).empty();
    }
    const bool parenthesized = cursor.take("(");
    const bool negative = !cursor.take("+") && cursor.take("-");
    const std::optional<Decimal> first = takeUnsigned(cursor, scale, number.kind);
    if (!first)
        return false;
    number.real = *first;
    number.real.value = negative ? -first->value : first->value;
    if (cursor.take("j")) {
        number.kind = Kind::Complex;
        std::swap(number.real, number.imaginary);
    } else if (const auto imaginary = takeImaginary(cursor)) {
        number.kind = Kind::Complex;
        number.imaginary = *imaginary;
    }
    return !parenthesized || (number.kind == Kind::Complex && cursor.take(")"));
}

} // namespace

std::optional<PrintedNumber> takeNumber(Cursor& cursor, int scale) {
    Cursor ahead = cursor;
    PrintedNumber number;
    if (!takeValue(ahead, scale, number))
        return std::nullopt;
    if (!ahead.atEnd() && std::string_view(" \t\n,])").find(ahead.peek()) == std::string_view::npos)
        return std::nullopt;
    number.span = {cursor.at, ahead.at};
    cursor = ahead;
    return number;
}

bool couldBePrintedAs(long double value, const Decimal& written) {
    if (!std::isfinite(value) || !std::isfinite(written.value))
        return value == written.value || (std::isnan(value) && std::isnan(written.value));
    // libtorch goes through a double, and divides by its scale.
    const long double slack = std::fabs(value) * 4 * std::numeric_limits<double>::epsilon();
    return std::fabs(value - written.value) <= 0.5L * std::pow(10.0L, written.lastPlace) + slack;
}

} // namespace sleuth::printed

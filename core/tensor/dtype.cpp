#include "core/tensor/dtype.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

namespace sleuth {

/// Which bit patterns of a float format are not finite numbers.
enum class Specials { Ieee, AllOnesIsNan, NegativeZeroIsNan };

struct DType::Traits {
    std::string_view name;
    std::size_t bytes;
    Kind kind;
    int exponentBits = 0;
    int mantissaBits = 0;
    Specials specials = Specials::Ieee;
};

namespace {

using enum DType::Kind;

constexpr std::array<DType::Traits, 26> knownTypes{{
    {"bool", 1, Bool},
    {"int8", 1, Signed},
    {"int16", 2, Signed},
    {"int32", 4, Signed},
    {"int64", 8, Signed},
    {"uint8", 1, Unsigned},
    {"uint16", 2, Unsigned},
    {"uint32", 4, Unsigned},
    {"uint64", 8, Unsigned},
    {"qint8", 1, Signed},
    {"quint8", 1, Unsigned},
    {"qint32", 4, Signed},
    {"quint4x2", 1, Unsigned},
    {"quint2x4", 1, Unsigned},
    {"float8_e4m3fn", 1, Float, 4, 3, Specials::AllOnesIsNan},
    {"float8_e4m3fnuz", 1, Float, 4, 3, Specials::NegativeZeroIsNan},
    {"float8_e5m2", 1, Float, 5, 2},
    {"float8_e5m2fnuz", 1, Float, 5, 2, Specials::NegativeZeroIsNan},
    {"float16", 2, Float, 5, 10},
    {"bfloat16", 2, Float, 8, 7},
    {"float32", 4, Float, 8, 23},
    {"float64", 8, Float, 11, 52},
    {"complex32", 4, Complex, 5, 10},
    {"bcomplex32", 4, Complex, 8, 7},
    {"complex64", 8, Complex, 8, 23},
    {"complex128", 16, Complex, 11, 52},
}};

std::uint64_t unsignedValue(std::span<const std::byte> bytes) {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
}

std::int64_t signedValue(std::span<const std::byte> bytes) {
    const auto unusedBits = 64 - 8 * bytes.size();
    return static_cast<std::int64_t>(unsignedValue(bytes) << unusedBits) >> unusedBits;
}

double floatValue(const DType::Traits& format, std::span<const std::byte> bytes) {
    const std::uint64_t bits = unsignedValue(bytes);
    if (bytes.size() == sizeof(double))
        return std::bit_cast<double>(bits);
    if (bytes.size() == sizeof(float))
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));

    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const int topMantissa = (1 << format.mantissaBits) - 1;
    const int topExponent = (1 << format.exponentBits) - 1;
    const int mantissa = static_cast<int>(bits) & topMantissa;
    const int exponent = static_cast<int>(bits >> format.mantissaBits) & topExponent;
    const double sign = (bits >> (format.exponentBits + format.mantissaBits)) != 0 ? -1 : 1;
    int bias = topExponent / 2;
    switch (format.specials) {
    case Specials::Ieee:
        if (exponent == topExponent)
            return mantissa == 0 ? sign * std::numeric_limits<double>::infinity() : nan;
        break;
    case Specials::AllOnesIsNan:
        if (exponent == topExponent && mantissa == topMantissa)
            return nan;
        break;
    case Specials::NegativeZeroIsNan:
        if (sign < 0 && exponent == 0 && mantissa == 0)
            return nan;
        ++bias;
        break;
    }
    if (exponent == 0)
        return sign * std::ldexp(mantissa, 1 - bias - format.mantissaBits);
    return sign * std::ldexp(mantissa + topMantissa + 1, exponent - bias - format.mantissaBits);
}

std::string floatText(const DType::Traits& format, std::span<const std::byte> bytes) {
    const double value = floatValue(format, bytes);
    if (std::isnan(value))
        return "nan";
    if (bytes.size() == sizeof(double))
        return fmt::format("{}", value);
    if (bytes.size() == sizeof(float))
        return fmt::format("{}", static_cast<float>(value));
    return fmt::format("{:.{}g}", value, 2 + (format.mantissaBits + 1) * 3 / 10);
}

/// On one line, and short enough for a sentence.
std::string quotedText(std::string_view text) {
    constexpr std::size_t longest = 200;
    const auto escaped = [](std::string_view rest) {
        return rest[0] == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<unsigned char>(rest[0]));
    };
    const auto isShown = [](char32_t code) { return code >= ' ' && (code < 0x7F || code >= 0xA0); };
    const bool isCut = text.size() > longest;
    return fmt::format("'{}{}'",
                       keepCharacters(isCut ? text.substr(0, characterStart(text, longest)) : text, isShown, escaped),
                       isCut ? "..." : "");
}

} // namespace

DType::DType(std::string name, std::size_t bytes) : name_(std::move(name)), bytes_(bytes) {
    for (const Traits& traits : knownTypes)
        if (traits.name == name_ && traits.bytes == bytes_)
            traits_ = &traits;
}

DType::Kind DType::kind() const {
    return traits_ ? traits_->kind : Opaque;
}

double DType::epsilon() const {
    return kind() == Float || kind() == Complex ? std::ldexp(1.0, -traits_->mantissaBits) : 0;
}

std::optional<std::complex<double>> DType::decode(std::span<const std::byte> element) const {
    switch (kind()) {
    case Bool:
    case Unsigned:
        return static_cast<double>(unsignedValue(element));
    case Signed:
        return static_cast<double>(signedValue(element));
    case Float:
        return floatValue(*traits_, element);
    case Complex:
        return std::complex(floatValue(*traits_, element.first(bytes_ / 2)),
                            floatValue(*traits_, element.last(bytes_ / 2)));
    case Opaque:
        break;
    }
    return std::nullopt;
}

std::string DType::format(std::span<const std::byte> element) const {
    if (name_ == "object") { // A cell of a frame, put into words and padded with zeros.
        const std::string_view cell(reinterpret_cast<const char*>(element.data()), element.size());
        return std::string(cell.substr(0, cell.find('\0')));
    }
    switch (kind()) {
    case Bool: {
        const auto value = unsignedValue(element);
        return value == 0 ? "False" : value == 1 ? "True" : fmt::format("True (0x{:02X})", value);
    }
    case Unsigned:
        return std::to_string(unsignedValue(element));
    case Signed:
        return std::to_string(signedValue(element));
    case Float:
        return floatText(*traits_, element);
    case Complex: {
        const std::string imaginary = floatText(*traits_, element.last(bytes_ / 2));
        return floatText(*traits_, element.first(bytes_ / 2)) + (imaginary[0] == '-' ? "" : "+") + imaginary + "j";
    }
    case Opaque:
        break;
    }
    if (name_ == "text") {
        const std::string_view letters(reinterpret_cast<const char*>(element.data()), element.size());
        return quotedText(letters.substr(0, letters.find('\0')));
    }
    std::string text = "bytes ";
    for (const std::byte byte : element)
        text += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
    return text;
}

} // namespace sleuth

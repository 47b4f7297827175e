#include "core/formats/printed/encode.h"

#include "core/formats/printed/number.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace sleuth::printed {
namespace {

std::optional<std::uint64_t> nearestInteger(const DType& dtype, const Decimal& written) {
    if (!std::isfinite(written.value) || written.value != std::round(written.value))
        return std::nullopt;
    const bool isSigned = dtype.kind() == DType::Kind::Signed;
    const int width = 8 * static_cast<int>(dtype.bytes());
    const long double limit = std::ldexp(1.0L, isSigned ? width - 1 : width);
    const long double value = std::clamp(written.value, isSigned ? -limit : 0, limit - 1);
    if (!couldBePrintedAs(value, written))
        return std::nullopt;
    const std::uint64_t bits =
        isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) : static_cast<std::uint64_t>(value);
    return bits << (64 - width) >> (64 - width);
}

template <typename Float, typename Bits>
std::optional<std::uint64_t> nearestFloat(const Decimal& written) {
    auto value = static_cast<Float>(written.value);
    if (std::isinf(value) && std::isfinite(written.value)) {
        value = std::copysign(std::numeric_limits<Float>::max(), value);
        if (!couldBePrintedAs(value, written))
            return std::nullopt;
    }
    return std::bit_cast<Bits>(value);
}

/// For floats of one or two bytes, whose positive values rise with their bits, and end in those that are not finite.
std::optional<std::uint64_t> nearestSmallFloat(const DType& dtype, const Decimal& written) {
    const std::uint64_t signBit = std::uint64_t{1} << (8 * dtype.bytes() - 1);
    const auto firstNotBelow = [&](long double magnitude) {
        std::uint64_t low = 0;
        for (std::uint64_t high = signBit; low < high;) {
            const std::uint64_t middle = (low + high) / 2;
            if (valueOfBits(dtype, middle) < magnitude)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    };
    const std::uint64_t sign = std::signbit(written.value) ? signBit : 0;
    const std::uint64_t pastFinite = firstNotBelow(std::numeric_limits<long double>::infinity());
    const bool hasInfinity = std::isinf(valueOfBits(dtype, pastFinite));
    if (std::isnan(written.value))
        return sign | pastFinite | (hasInfinity ? static_cast<std::uint64_t>(0.5 / dtype.epsilon()) : 0);
    if (std::isinf(written.value))
        return hasInfinity ? std::optional(sign | pastFinite) : std::nullopt;

    const long double magnitude = std::fabs(written.value);
    std::uint64_t bits = firstNotBelow(magnitude);
    if (bits == pastFinite) {
        if (!couldBePrintedAs(valueOfBits(dtype, sign | --bits), written))
            return std::nullopt;
    } else if (bits > 0) {
        const long double middle = (valueOfBits(dtype, bits - 1) + valueOfBits(dtype, bits)) / 2;
        bits -= magnitude < middle || (magnitude == middle && bits % 2 == 1) ? 1 : 0;
    }
    // Some types have their NaN in the place of -0.
    return std::isnan(valueOfBits(dtype, sign | bits)) ? bits : sign | bits;
}

} // namespace

std::optional<DType> dtypeNamed(std::string_view name) {
    for (const std::size_t bytes : {1, 2, 4, 8, 16})
        if (DType dtype(std::string(name), bytes); dtype.kind() != DType::Kind::Opaque)
            return dtype;
    return std::nullopt;
}

DType componentOf(const DType& dtype) {
    if (dtype.kind() != DType::Kind::Complex)
        return dtype;
    if (dtype.name() == "bcomplex32")
        return {"bfloat16", 2};
    return {"float" + std::to_string(4 * dtype.bytes()), dtype.bytes() / 2};
}

std::optional<std::uint64_t> nearestBits(const DType& component, const Decimal& written) {
    if (written.hasBits) {
        const bool fits = std::cmp_less_equal(std::bit_width(written.bits), 8 * component.bytes());
        return fits ? std::optional(written.bits) : std::nullopt;
    }
    if (component.kind() != DType::Kind::Float)
        return nearestInteger(component, written);
    if (component.bytes() == sizeof(double))
        return nearestFloat<double, std::uint64_t>(written);
    if (component.bytes() == sizeof(float))
        return nearestFloat<float, std::uint32_t>(written);
    return nearestSmallFloat(component, written);
}

long double valueOfBits(const DType& component, std::uint64_t bits) {
    const auto unusedBits = 64 - 8 * component.bytes();
    if (component.kind() == DType::Kind::Signed)
        return static_cast<long double>(static_cast<std::int64_t>(bits << unusedBits) >> unusedBits);
    if (component.kind() != DType::Kind::Float)
        return static_cast<long double>(bits);
    return component.decode(std::as_bytes(std::span(&bits, 1)).first(component.bytes())).value_or(0).real();
}

std::uint64_t bitsOf(std::span<const std::byte> component) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, component.data(), component.size());
    return bits;
}

} // namespace sleuth::printed

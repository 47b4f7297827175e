#pragma once

#include "core/formats/printed/printed_tensor.h"

namespace sleuth::printed {

/// Nothing for a name that is not known.
[[nodiscard]] std::optional<DType> dtypeNamed(std::string_view name);

/// The float type of each half of a complex type; any other type itself.
[[nodiscard]] DType componentOf(const DType& dtype);

/// The bits of the nearest value of a type that is neither complex nor opaque. Nothing if no value of the type could
/// have been printed so.
[[nodiscard]] std::optional<std::uint64_t> nearestBits(const DType& component, const Decimal& written);

/// The other way round, without rounding.
[[nodiscard]] long double valueOfBits(const DType& component, std::uint64_t bits);

/// Requires at most eight bytes.
[[nodiscard]] std::uint64_t bitsOf(std::span<const std::byte> component);

} // namespace sleuth::printed

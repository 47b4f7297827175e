#pragma once

#include <complex>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace sleuth {

/// An element type, under the name that torch and NumPy give it. A name that is not known here is opaque:
/// its elements are compared and shown as bytes.
class DType {
public:
    enum class Kind { Bool, Signed, Unsigned, Float, Complex, Opaque };

    DType() = default;
    DType(std::string name, std::size_t bytes);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] Kind kind() const;

    /// The distance from 1 to the next number; 0 for types that do not round.
    [[nodiscard]] double epsilon() const;

    /// Nothing for an opaque type. Integers past 2^53 are rounded.
    [[nodiscard]] std::optional<std::complex<double>> decode(std::span<const std::byte> element) const;

    /// The shortest text that tells this element from its neighbours.
    [[nodiscard]] std::string format(std::span<const std::byte> element) const;

    bool operator==(const DType&) const = default;

    struct Traits;

private:
    std::string name_ = "uint8";
    std::size_t bytes_ = 1;
    const Traits* traits_ = nullptr;
};

} // namespace sleuth

#pragma once

// What a file may claim. docs/reference/compare.md and docs/reference/case-file.md state these limits.

#include "core/tensor/tensor_value.h"

#include <cstdint>

namespace sleuth {

inline constexpr std::size_t mostAxes = 256;
/// Of a manifest, a header or a pickle: whatever describes the tensors, and has to be parsed.
inline constexpr std::uint64_t mostDescriptionBytes = 256 << 20;

/// Throws BadFile if there are too many axes, or if the sizes other than 0 multiply to more than 2^63 bytes.
[[nodiscard]] std::uint64_t byteCount(const Shape& shape, std::uint64_t elementBytes);

/// Throws BadFile unless whatever reads this tensor stays within its bytes, and ends.
void checkTensor(const TensorValue& value);

/// Counts what a file unpacks to, by decompression or through views of one storage.
class Unpacking {
public:
    explicit Unpacking(std::uint64_t fileBytes);

    /// Throws BadFile past the limit.
    void add(std::uint64_t bytes);

private:
    std::uint64_t limit_;
    std::uint64_t total_ = 0;
};

} // namespace sleuth

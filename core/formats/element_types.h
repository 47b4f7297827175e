#pragma once

#include "core/tensor/dtype.h"

#include <optional>
#include <string_view>

namespace sleuth {

/// One element type under the names that the formats give it. A format that lacks it has an empty name.
struct ElementType {
    std::string_view name;
    std::size_t bytes;
    /// NumPy's kind letter. A type that NumPy lacks has the letter of the integers that hold its bits.
    char npyKind;
    std::string_view safetensors;
    /// The class in module `torch`.
    std::string_view storage;

    [[nodiscard]] DType dtype() const { return {std::string(name), bytes}; }
};

/// The type that has `spelling` in that column; null if there is none.
[[nodiscard]] const ElementType* findElementType(std::string_view ElementType::*column, std::string_view spelling);

/// One of NumPy's own number types; null if there is none.
[[nodiscard]] const ElementType* findElementType(char npyKind, std::size_t bytes);

} // namespace sleuth

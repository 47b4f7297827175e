#pragma once

#include "core/tensor/tensor_value.h"

namespace sleuth {

/// Our own print, which `readPrints` reads back bit for bit: every element in its shortest form, with its bits where
/// the value does not tell them, as in `exact([0.1, nan(0x7fc00001)], dtype=float32, shape=(2,))`.
[[nodiscard]] std::string exactPrint(const TensorValue& value, std::size_t lineWidth = 80);

} // namespace sleuth

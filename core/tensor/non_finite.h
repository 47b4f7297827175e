#pragma once

#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"

namespace sleuth {

struct NonFiniteElements {
    ElementSet nan;
    ElementSet infinite;
};

[[nodiscard]] NonFiniteElements findNonFinite(const TensorValue& value);

} // namespace sleuth

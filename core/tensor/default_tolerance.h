#pragma once

#include "core/tensor/dtype.h"
#include "core/tensor/tolerance.h"

#include <optional>

namespace sleuth {

/// That of torch.testing.assert_close: the looser of the two dtypes'. A result that does not round must be exact.
[[nodiscard]] Tolerance defaultTolerance(const DType& result, const DType& answer);

/// What the user gave of a tolerance.
struct GivenTolerance {
    std::optional<double> relative;
    std::optional<double> absolute;

    /// With the default for the half that is missing. Nothing if both are.
    [[nodiscard]] std::optional<Tolerance> completedFor(const DType& result, const DType& answer) const;
};

} // namespace sleuth

#include "core/tensor/default_tolerance.h"

#include <algorithm>

namespace sleuth {
namespace {

Tolerance toleranceOf(const DType& dtype) {
    const std::string& name = dtype.name();
    if (name == "float16" || name == "complex32")
        return {1e-3, 1e-5};
    if (name == "bfloat16")
        return {1.6e-2, 1e-5};
    if (name == "float32" || name == "complex64")
        return {1.3e-6, 1e-5};
    if (name == "float64" || name == "complex128")
        return {1e-7, 1e-7};
    return {};
}

} // namespace

Tolerance defaultTolerance(const DType& result, const DType& answer) {
    if (result.epsilon() == 0)
        return {};
    const Tolerance ours = toleranceOf(result);
    const Tolerance theirs = toleranceOf(answer);
    return {std::max(ours.relative, theirs.relative), std::max(ours.absolute, theirs.absolute)};
}

std::optional<Tolerance> GivenTolerance::completedFor(const DType& result, const DType& answer) const {
    if (!relative && !absolute)
        return std::nullopt;
    const Tolerance usual = defaultTolerance(result, answer);
    return Tolerance{relative.value_or(usual.relative), absolute.value_or(usual.absolute)};
}

} // namespace sleuth

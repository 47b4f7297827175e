#include "core/compare/table_digits.h"

#include "core/formats/table/table_file.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace sleuth {
namespace {

const ColumnDigits* columnAt(const NamedTensor& tensor, std::uint64_t index) {
    return tensor.columns ? &(*tensor.columns)[index % tensor.columns->size()] : nullptr;
}

/// How far `value`, an element of `ours`, may be from the same element of `theirs` merely for how it is written.
double writingSlack(const NamedTensor& ours, const NamedTensor& theirs, std::uint64_t index, double value) {
    const ColumnDigits* column = columnAt(ours, index);
    const ColumnDigits* twin = columnAt(theirs, index);
    if (!column) // The shortest text that stands for a float32 is another number as a double.
        return ours.value.dtype().epsilon() > DBL_EPSILON ? std::abs(value) * ours.value.dtype().epsilon() / 2 : 0;
    // Two tables that are written alike round alike.
    if (!column->isRounded || column->digits >= DBL_DECIMAL_DIG || (twin && twin->usualDigits <= column->digits))
        return 0;
    // It may have a fixed number of decimals, or of digits.
    const double place =
        std::max<double>(-column->decimals, std::floor(std::log10(std::abs(value))) + 1 - column->digits);
    return std::pow(10.0, place) / 2 * (1 + 1e-9);
}

} // namespace

ValueDifference compareWithTable(const NamedTensor& reference, const NamedTensor& other, const Tolerance& tolerance) {
    const ValueDifference exact = compareWithin(reference.value, other.value, tolerance);
    const ElementReader ours(reference.value);
    const ElementReader theirs(other.value);
    const auto isExplained = [&](std::uint64_t index) {
        if (ours.bytesAt(index).empty() || theirs.bytesAt(index).empty())
            return false;
        const auto left = reference.value.dtype().decode(ours.bytesAt(index));
        const auto right = other.value.dtype().decode(theirs.bytesAt(index));
        const auto isNear = [&](double one, double two) {
            const double slack =
                std::max(writingSlack(reference, other, index, one), writingSlack(other, reference, index, two));
            return one == two || std::abs(one - two) < slack + tolerance.absolute + tolerance.relative * std::abs(one);
        };
        // Equal doubles come from integers that are too long for them.
        return left && right && *left != *right && isNear(left->real(), right->real()) &&
               isNear(left->imag(), right->imag());
    };
    ValueDifference difference{.reshaped = exact.reshaped};
    for (const auto range : exact.elements.ranges())
        for (std::uint64_t index = range.begin; index < range.end; ++index)
            if (!isExplained(index))
                difference.elements.append(index);
    return difference;
}

} // namespace sleuth

#include "core/compare/digits.h"

#include "core/compare/pairing.h"
#include "core/formats/printed/encode.h"
#include "core/formats/printed_file.h"
#include "core/formats/row_major.h"
#include "core/tensor/sparse.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sleuth {
namespace {

/// What a printer may have dropped as zeros from a print without decimals: NumPy's default precision, and torch's.
constexpr int positionalDecimals = 8;
constexpr int scientificDecimals = 4;
/// Nobody sets a precision below this, so `0.5` is never a rounded 0.54.
constexpr int fewestDecimals = 2;

struct Reading {
    long double value = 0;
    /// How far from it the true value may be.
    long double slack = 0;
};

bool dropsTrailingZeros(const SavedPrint& print) {
    return print.tensor.form != PrintForm::Torch && print.tensor.form != PrintForm::Libtorch;
}

/// `[0.5 1. ]` is what NumPy makes of 0.504 at a precision of 2, and only of 0.5 at its default.
bool showsNoPrecision(const NamedTensor& tensor) {
    return tensor.print && dropsTrailingZeros(*tensor.print) && !tensor.print->scientific &&
           tensor.print->decimals > 0 && tensor.print->decimals < fewestDecimals;
}

/// One of the two tensors, read number by number.
class Side {
public:
    Side(const NamedTensor& tensor, const NamedTensor& other, int leastPrecision)
        : print_(tensor.print.get()), dtype_(tensor.value.dtype()), component_(printed::componentOf(dtype_)),
          bytes_(tensor.value.values.bytes.read()) {
        if (!print_)
            return;
        const PrintedArray& shown = print_->tensor.values;
        for (std::uint64_t number = 0; number < shown.numbers.size(); ++number)
            indices_.push_back(tensor.hidden.empty() ? number : shown.indexIn(tensor.value.shape, number));

        const SavedPrint* twin = other.print.get();
        decimals_ = print_->decimals;
        if (dropsTrailingZeros(*print_))
            decimals_ = std::max({decimals_, fewestDecimals, twin && dropsTrailingZeros(*twin) ? twin->decimals : 0});
        if (showsNoPrecision(tensor))
            decimals_ = std::max(decimals_, leastPrecision);
        if (print_->decimals == 0)
            decimals_ = std::max(decimals_, print_->scientific ? scientificDecimals : positionalDecimals);

        // NumPy stops at the fewest digits that tell a value from its neighbours in its dtype.
        const bool alike = twin && dropsTrailingZeros(*twin) && twin->scientific == print_->scientific &&
                           (!print_->scientific || twin->decimals == print_->decimals);
        if (dropsTrailingZeros(*print_) && !alike)
            relativeSlack_ = !twin                        ? other.value.dtype().epsilon()
                             : print_->tensor.dtypeStated ? dtype_.epsilon()
                                                          : std::numeric_limits<float>::epsilon();
        // libtorch goes through a double, and divides by its scale.
        if (print_->tensor.form == PrintForm::Libtorch)
            relativeSlack_ = 4 * std::numeric_limits<double>::epsilon();
    }

    /// Of the stored values that a print shows.
    [[nodiscard]] const std::vector<std::uint64_t>& indices() const { return indices_; }

    /// Nothing for what a print does not show.
    [[nodiscard]] std::optional<Reading> at(std::uint64_t index, bool imaginary) const {
        if (!print_) {
            if (imaginary && dtype_.kind() != DType::Kind::Complex)
                return Reading();
            const std::size_t width = component_.bytes();
            const auto bytes = bytes_.view.subspan(index * dtype_.bytes() + (imaginary ? width : 0), width);
            return Reading{printed::valueOfBits(component_, printed::bitsOf(bytes))};
        }
        const auto found = std::ranges::lower_bound(indices_, index);
        if (found == indices_.end() || *found != index || (imaginary && print_->tensor.imaginaryDropped))
            return std::nullopt;
        const PrintedNumber& number = print_->tensor.values.numbers[static_cast<std::size_t>(found - indices_.begin())];
        const Decimal& written = imaginary ? number.imaginary : number.real;
        if (number.kind <= PrintedNumber::Kind::Integer && print_->tensor.form != PrintForm::Libtorch)
            return Reading{written.value};
        return Reading{written.value,
                       std::pow(10.0L, placeOf(number, written)) / 2 + relativeSlack_ * std::fabs(written.value)};
    }

private:
    /// The power of ten that it was rounded to.
    [[nodiscard]] int placeOf(const PrintedNumber& number, const Decimal& written) const {
        const int padded = written.lastPlace - (decimals_ - print_->decimals);
        // `0.0000e+00` is exactly zero.
        if (print_->scientific && written.value == 0 && number.kind != PrintedNumber::Kind::Complex)
            return std::numeric_limits<long double>::min_exponent10;
        if (print_->tensor.form == PrintForm::Libtorch || (print_->scientific && !dropsTrailingZeros(*print_)))
            return padded;
        if (!print_->scientific)
            return std::min(written.lastPlace, -decimals_);
        // NumPy chooses the notation for real and imaginary parts separately.
        return number.kind == PrintedNumber::Kind::Complex ? std::max(padded, std::min(written.lastPlace, -decimals_))
                                                           : padded;
    }

    const SavedPrint* print_;
    DType dtype_;
    DType component_;
    Bytes bytes_;
    std::vector<std::uint64_t> indices_;
    /// With the zeros that the printer dropped.
    int decimals_ = 0;
    long double relativeSlack_ = 0;
};

bool agree(const Reading& reference, const Reading& other, const Tolerance& tolerance) {
    if (!std::isfinite(reference.value) || !std::isfinite(other.value))
        return reference.value == other.value || (std::isnan(reference.value) && std::isnan(other.value));
    // The slacks do not add up: 0.1234 and 0.1235 are not prints of one number. A tie may round either way.
    const long double slack = std::max(reference.slack, other.slack) * (1 + 1e-6L);
    return std::fabs(reference.value - other.value) <=
           slack + tolerance.absolute + tolerance.relative * std::fabs(reference.value);
}

ElementSet differingNumbers(const NamedTensor& reference, const NamedTensor& other, const Tolerance& tolerance,
                            int leastPrecision = fewestDecimals) {
    const Side ours(reference, other, leastPrecision);
    const Side theirs(other, reference, leastPrecision);
    ElementSet differing;
    for (const std::uint64_t index : reference.print ? ours.indices() : theirs.indices()) {
        for (const bool imaginary : {false, true}) {
            const std::optional<Reading> left = ours.at(index, imaginary);
            const std::optional<Reading> right = theirs.at(index, imaginary);
            if (left && right && !agree(*left, *right, tolerance))
                differing.append(index);
        }
    }
    return differing;
}

bool statesDtype(const NamedTensor& tensor) {
    return !tensor.print || tensor.print->tensor.dtypeStated;
}

/// A print that states no dtype still shows truth values, integers, floats or complex numbers.
bool dtypesAgree(const NamedTensor& one, const NamedTensor& other) {
    if (statesDtype(one) && statesDtype(other))
        return one.value.dtype() == other.value.dtype();
    const auto familyOf = [](const NamedTensor& tensor) {
        const DType::Kind kind = tensor.value.dtype().kind();
        return kind == DType::Kind::Unsigned ? DType::Kind::Signed : kind;
    };
    return elementCount(one.value.values.shape) == 0 || familyOf(one) == familyOf(other);
}

/// Whether the two can have one shape, as far as it is known.
bool shapesAgree(const NamedTensor& one, const NamedTensor& other) {
    if (holdsShownOnly(other) && !holdsShownOnly(one))
        return shapesAgree(other, one);
    const auto isEmptyPrint = [](const NamedTensor& tensor) {
        return tensor.print && elementCount(tensor.value.shape) == 0 && tensor.value.shape.size() == 1;
    };
    if (isEmptyPrint(one) || isEmptyPrint(other)) // NumPy writes `[]` for every empty shape.
        return elementCount(one.value.shape) == 0 && elementCount(other.value.shape) == 0;
    if (!holdsShownOnly(one) || one.value.isSparse())
        return one.value.shape == other.value.shape;
    const PrintedTensor& print = one.print->tensor;
    const std::optional<Shape> whole = holdsShownOnly(other) ? other.print->tensor.wholeShape : other.value.shape;
    if (!whole)
        return print.values.shown.size() == other.value.shape.size();
    return print.values.fits(*whole) && print.wholeShape.value_or(*whole) == *whole;
}

/// Why the numbers of the two cannot be set side by side, as a clause; or nothing.
std::string obstacleBetween(const NamedTensor& one, const NamedTensor& other) {
    for (const NamedTensor* tensor : {&one, &other}) {
        const TensorValue& value = tensor->value;
        if (value.dtype().kind() == DType::Kind::Opaque || (!value.isSparse() && !value.parts.empty()))
            return "a print does not show the bits that such a tensor stores";
        if (value.isSparse() && holdsShownOnly(*tensor))
            return "its sparse print hides entries behind an ellipsis";
    }
    if (holdsShownOnly(one) != holdsShownOnly(other))
        return "its elided print is too large to rebuild";
    if (holdsShownOnly(one) &&
        (one.value.shape != other.value.shape || one.print->tensor.values.gaps != other.print->tensor.values.gaps))
        return "its prints hide different elements";
    return "";
}

ValueDifference differingSparseNumbers(const NamedTensor& reference, const NamedTensor& other,
                                       const Tolerance& tolerance) {
    const SparsePositions located = locateStoredValues(reference.value);
    const SparsePositions theirs = locateStoredValues(other.value);
    const auto isSameThere = [&](const auto& part) {
        const auto twin = other.value.parts.find(part.first);
        return twin != other.value.parts.end() &&
               !compareWithin(denseTensor(part.second), denseTensor(twin->second), {}).any();
    };
    if (located.malformed != theirs.malformed || reference.value.values.shape != other.value.values.shape ||
        !std::ranges::all_of(reference.value.parts, isSameThere))
        return {.reshaped = true};
    const ElementSet stored = differingNumbers(reference, other, tolerance);
    if (!located.malformed.empty())
        return {.reshaped = !stored.empty()};
    std::vector<std::uint64_t> positions;
    for (const auto range : stored.ranges())
        for (std::uint64_t index = range.begin; index < range.end; ++index)
            positions.push_back(located.positions[index]);
    std::ranges::sort(positions);
    ValueDifference difference;
    for (const std::uint64_t position : positions)
        difference.elements.append(position);
    return difference;
}

} // namespace

DigitDifference compareDigits(const NamedTensor& reference, const NamedTensor& other,
                              const std::optional<Tolerance>& tolerance) {
    if (reference.value.layout != other.value.layout || !shapesAgree(reference, other))
        return {{.reshaped = true}};
    if (std::string obstacle = obstacleBetween(reference, other); !obstacle.empty())
        return {{}, std::move(obstacle)};
    if (!tolerance && !dtypesAgree(reference, other))
        return {{.reshaped = true}};

    const Tolerance allowed = tolerance.value_or(Tolerance());
    DigitDifference result{reference.value.isSparse() ? differingSparseNumbers(reference, other, allowed)
                                                      : ValueDifference{differingNumbers(reference, other, allowed)}};
    if (!result.difference.any() && (showsNoPrecision(reference) || showsNoPrecision(other)) &&
        !differingNumbers(reference, other, allowed, positionalDecimals).empty())
        result.gap = "it differs in digits that NumPy would have printed, unless its precision had been lowered";
    for (const NamedTensor* tensor : {&reference, &other}) {
        if (holdsShownOnly(*tensor))
            result.gap = "its prints hide elements behind an ellipsis, and indices count the shown ones only";
        else if (!tensor->hidden.empty())
            result.gap = "a print hides " + std::to_string(tensor->hidden.count()) + " of its " +
                         std::to_string(elementCount(tensor->value.shape)) + " elements, which are shown as zeros";
        else if (tensor->print && tensor->print->tensor.imaginaryDropped)
            result.gap = "a print drops its imaginary parts";
    }
    return result;
}

} // namespace sleuth

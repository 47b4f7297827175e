#include "core/prints/loss.h"

#include "core/formats/printed/encode.h"
#include "core/formats/printed/number.h"
#include "core/formats/printed/read.h"
#include "core/tensor/sparse.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

using namespace printed;

struct LossNames {
    std::string_view key;
    std::string_view words;
    char glyph;
};

constexpr std::array<LossNames, allLosses.size()> names{{
    {"exact", "exact", '='},
    {"rounded", "rounded", '~'},
    {"hidden", "hidden by the ellipsis", '.'},
    {"integer-digits-lost", "integer digits lost", '#'},
    {"shown-as-zero", "shown as zero", '0'},
    {"imaginary-dropped", "imaginary part dropped", 'j'},
    {"wrong", "wrong", '!'},
}};

Loss componentLoss(const DType& dtype, std::uint64_t bits, const Decimal& written) {
    const long double truth = valueOfBits(dtype, bits);
    if (nearestBits(dtype, written) == bits && (dtype.epsilon() != 0 || written.hasBits || written.value == truth))
        return Loss::Exact;
    if (std::isnan(truth) && std::isnan(written.value))
        return Loss::Exact;
    if (dtype.kind() == DType::Kind::Bool && truth > 1 && written.value == 1)
        return Loss::Rounded;
    if (written.value == 0 && truth != 0 && !std::isnan(truth))
        return Loss::ShownAsZero;
    if (!couldBePrintedAs(truth, written))
        return Loss::Wrong;
    const bool integersDiffer = std::fabs(truth) * dtype.epsilon() <= 2;
    return integersDiffer && std::fabs(truth - written.value) >= 1 ? Loss::IntegerDigits : Loss::Rounded;
}

Loss elementLoss(const DType& dtype, std::span<const std::byte> truth, const PrintedNumber& number) {
    if (dtype.kind() != DType::Kind::Complex)
        return componentLoss(dtype, bitsOf(truth), number.real);
    const DType half = componentOf(dtype);
    const Loss real = componentLoss(half, bitsOf(truth.first(half.bytes())), number.real);
    const std::uint64_t imaginary = bitsOf(truth.last(half.bytes()));
    if (number.kind == PrintedNumber::Kind::Complex)
        return std::max(real, componentLoss(half, imaginary, number.imaginary));
    return valueOfBits(half, imaginary) == 0 ? real : std::max(real, Loss::ImaginaryDropped);
}

/// torch prints the floats that a quantized tensor stands for.
DenseArray dequantized(const TensorValue& value) {
    const ElementReader quantizer({.values = value.parts.at("quantizer")});
    const auto setting = [&](std::uint64_t index) {
        return quantizer.bytesAt(index).size() == 8 ? valueOfBits({"float64", 8}, bitsOf(quantizer.bytesAt(index))) : 0;
    };
    const auto scale = static_cast<float>(setting(0));
    const long double zeroPoint = setting(1);
    const ElementReader integers(value);
    std::vector<float> floats(elementCount(value.values.shape));
    for (std::size_t index = 0; index < floats.size(); ++index)
        floats[index] =
            static_cast<float>(valueOfBits(value.dtype(), bitsOf(integers.bytesAt(index))) - zeroPoint) * scale;
    const auto bytes = std::as_bytes(std::span(floats));
    return {{"float32", 4}, value.values.shape, Blob({bytes.begin(), bytes.end()})};
}

std::vector<LossMark> markNumbers(const PrintedArray& array, const DenseArray& read, const DenseArray& truth) {
    const ElementReader readBytes({.values = read});
    const ElementReader trueBytes({.values = truth});
    std::vector<LossMark> marks;
    marks.reserve(array.numbers.size());
    for (const PrintedNumber& number : array.numbers) {
        const std::uint64_t stored = array.indexIn(truth.shape, marks.size());
        const auto bytes = trueBytes.bytesAt(stored);
        const Loss loss = truth.dtype.kind() != DType::Kind::Opaque ? elementLoss(truth.dtype, bytes, number)
                          : std::ranges::equal(bytes, readBytes.bytesAt(marks.size())) ? Loss::Exact
                                                                                       : Loss::Wrong;
        marks.push_back({number.span, loss, stored});
    }
    return marks;
}

std::uint64_t countIndicesLost(const PrintedTensor& print, const TensorValue& truth) {
    std::uint64_t lost = 0;
    for (const auto& [name, part] : truth.parts) {
        lost += elementCount(part.shape);
        const auto shown = print.parts.find(name);
        if (shown != print.parts.end() && shown->second.fits(part.shape))
            lost -= static_cast<std::uint64_t>(std::ranges::count(
                markNumbers(shown->second, print.value.parts.at(name), part), Loss::Exact, &LossMark::loss));
    }
    return lost;
}

/// From places among a sparse tensor's stored values to its elements.
ElementSet elementsAt(const ElementSet& stored, const std::vector<std::uint64_t>& positions) {
    std::vector<std::uint64_t> sorted;
    for (const auto [begin, end] : stored.ranges())
        for (std::uint64_t place = begin; place < std::min<std::uint64_t>(end, positions.size()); ++place)
            sorted.push_back(positions[place]);
    std::sort(sorted.begin(), sorted.end());
    ElementSet elements;
    for (const std::uint64_t element : sorted)
        elements.append(element);
    return elements;
}

/// With its scale, if it stands under one of libtorch's scale lines.
std::string writtenText(const PrintedNumber& number, std::string_view text) {
    Cursor alone{number.span.of(text)};
    const auto unscaled = takeNumber(alone);
    const int scale =
        unscaled && std::isfinite(number.real.value) ? number.real.lastPlace - unscaled->real.lastPlace : 0;
    return std::string(alone.text) + (scale == 0 ? "" : fmt::format(" * 1e{:+03}", scale));
}

} // namespace

std::string_view keyOf(Loss loss) {
    return names.at(static_cast<std::size_t>(loss)).key;
}

std::string_view describe(Loss loss) {
    return names.at(static_cast<std::size_t>(loss)).words;
}

char glyphOf(Loss loss) {
    return names.at(static_cast<std::size_t>(loss)).glyph;
}

std::uint64_t PrintLosses::count(Loss loss) const {
    return groups.contains(loss) ? groups.at(loss).count : 0;
}

std::string PrintLosses::summary() const {
    if (!unreadable.empty())
        return "not read back: " + unreadable;
    std::vector<std::string> parts;
    for (auto group = groups.rbegin(); group != groups.rend(); ++group)
        parts.push_back(fmt::format("{}: {}", describe(group->first), group->second.count));
    if (indicesLost > 0)
        parts.push_back(fmt::format("indices hidden or changed: {}", indicesLost));
    return parts.empty() ? "no elements" : fmt::format("{}", fmt::join(parts, ", "));
}

PrintLosses lossesOf(std::string_view text, const TensorValue& truth) {
    try {
        return lossesOf(readOnePrint(text), text, truth);
    } catch (const UnreadablePrint& unreadable) {
        return {unreadable.what()};
    }
}

PrintLosses lossesOf(const PrintedTensor& print, std::string_view text, const TensorValue& truth) {
    if (truth.dtype().kind() == DType::Kind::Opaque && print.value.dtype() != truth.dtype())
        return {fmt::format("the values of {} are not known here", truth.dtype().name())};
    const bool showsFloats = truth.parts.contains("quantizer") && print.form != PrintForm::Exact &&
                             truth.dtype().kind() != DType::Kind::Complex;
    const DenseArray values = showsFloats ? dequantized(truth) : truth.values;
    if (!print.values.fits(values.shape))
        return {fmt::format("it shows {} numbers for {}", shapeText(print.values.shown), shapeText(values.shape))};

    PrintLosses losses{.marks = markNumbers(print.values, print.value.values, values)};
    const std::vector<std::uint64_t> positions =
        truth.isSparse() ? locateStoredValues(truth).positions : std::vector<std::uint64_t>();
    const ElementReader trueValues({.values = values});
    ElementSet shown;
    for (std::size_t number = 0; number < losses.marks.size(); ++number) {
        LossMark& mark = losses.marks[number];
        if (!truth.isSparse() || !positions.empty())
            mark.element = truth.isSparse() ? positions[mark.stored] : mark.stored;
        LossGroup& group = losses.groups[mark.loss];
        if (group.count++ == 0 && mark.loss != Loss::Exact)
            group.example = fmt::format(
                "{} {} as {}",
                mark.element ? indexText(truth.shape, *mark.element) : fmt::format("value {}:", mark.stored),
                trueValues.textAt(mark.stored), writtenText(print.values.numbers[number], text));
        group.elements.append(mark.stored);
        shown.append(mark.stored);
    }
    if (const std::uint64_t count = elementCount(values.shape); count > losses.marks.size())
        losses.groups[Loss::Hidden] = {count - losses.marks.size(), ElementSet{{0, count}} - shown};
    if (truth.isSparse()) {
        losses.indicesLost = countIndicesLost(print, truth);
        for (auto& [loss, group] : losses.groups)
            group.elements = elementsAt(group.elements, positions);
    }
    return losses;
}

} // namespace sleuth

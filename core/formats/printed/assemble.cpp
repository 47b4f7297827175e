#include "core/formats/printed/assemble.h"

#include "core/formats/printed/encode.h"
#include "core/formats/printed/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace sleuth::printed {
namespace {

using Kind = PrintedNumber::Kind;

bool holdsAll(const DType& component, const PrintedArray& array) {
    const auto holds = [&](const Decimal& written) {
        const auto bits = nearestBits(component, written);
        return bits && couldBePrintedAs(valueOfBits(component, *bits), written);
    };
    return std::ranges::all_of(
        array.numbers, [&](const PrintedNumber& number) { return holds(number.real) && holds(number.imaginary); });
}

DType defaultDType(const PrintedArray& array, PrintForm form) {
    Kind kind = array.numbers.empty() ? Kind::Float : Kind::Bool;
    for (const PrintedNumber& number : array.numbers)
        kind = std::max(kind, number.kind);
    if (kind == Kind::Bool)
        return {"bool", 1};
    if (kind == Kind::Integer) {
        const bool large = std::ranges::any_of(array.numbers, [](const auto& at) { return at.real.value >= 0x1p63L; });
        return {large ? "uint64" : "int64", 8};
    }
    // torch leaves out the dtype that is the default, which a script can set to float64.
    const bool single = form == PrintForm::Torch && holdsAll({"float32", 4}, array);
    if (kind == Kind::Float)
        return single ? DType("float32", 4) : DType("float64", 8);
    return single ? DType("complex64", 8) : DType("complex128", 16);
}

bool appendOpaque(std::vector<std::byte>& bytes, std::string_view written, std::size_t width) {
    const std::string_view digits = trimmed(written.substr(written.find('x') + 1), ")");
    if (digits.size() != 2 * width)
        return false;
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        unsigned byte = 0;
        std::from_chars(digits.data() + at, digits.data() + at + 2, byte, 16);
        bytes.push_back(static_cast<std::byte>(byte));
    }
    return true;
}

Blob encode(const PrintedArray& array, const DType& dtype, Cursor source) {
    const DType component = componentOf(dtype);
    std::vector<std::byte> bytes;
    const auto append = [&](const Decimal& written) {
        const auto bits = nearestBits(component, written);
        for (std::size_t byte = 0; bits && byte < component.bytes(); ++byte)
            bytes.push_back(static_cast<std::byte>(*bits >> 8 * byte));
        return bits.has_value();
    };
    for (const PrintedNumber& number : array.numbers) {
        const std::string_view written = number.span.of(source.text);
        bool fits = (number.kind == Kind::Bytes) == (dtype.kind() == DType::Kind::Opaque);
        if (number.kind == Kind::Bytes)
            fits = fits && appendOpaque(bytes, written, dtype.bytes());
        else if (dtype.kind() == DType::Kind::Complex)
            fits = fits && append(number.real) && append(number.imaginary);
        else
            fits = fits && number.kind != Kind::Complex && append(number.real);
        source.at = number.span.begin;
        if (!fits)
            source.fail(fmt::format("`{}` is no {} value", written.substr(0, 40), dtype.name()));
    }
    return Blob(std::move(bytes));
}

} // namespace

void assemble(PrintedTensor& print, const Cursor& source, const std::optional<DType>& dtype,
              const std::optional<Shape>& size) {
    PrintedArray& array = print.values;
    if (size && !array.fits(*size))
        source.fail(fmt::format("the print shows {} numbers, which does not match its size of {}",
                                shapeText(array.shown), shapeText(*size)));
    if (size && !array.elided())
        array.shown = *size;
    print.dtypeStated = dtype.has_value();
    print.value.values.dtype = dtype ? *dtype : defaultDType(array, print.form);
    print.value.values.shape = array.shown;
    print.value.values.bytes = encode(array, print.value.dtype(), source);
    print.imaginaryDropped = print.value.dtype().kind() == DType::Kind::Complex && !array.numbers.empty() &&
                             std::ranges::count(array.numbers, Kind::Complex, &PrintedNumber::kind) == 0;
    if (print.value.isSparse())
        return;
    print.value.shape = array.shown;
    print.wholeShape = array.elided() ? size : array.shown;
}

void adopt(PrintedTensor& whole, const std::string& name, PrintedTensor part) {
    if (name == "values") {
        whole.dtypeStated = part.dtypeStated;
        whole.imaginaryDropped = part.imaginaryDropped;
    }
    (name == "values" ? whole.values : whole.parts[name]) = std::move(part.values);
    (name == "values" ? whole.value.values : whole.value.parts[name]) = std::move(part.value.values);
}

} // namespace sleuth::printed

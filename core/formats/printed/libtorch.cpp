#include "core/formats/printed/libtorch.h"

#include "core/formats/printed/assemble.h"
#include "core/formats/printed/encode.h"
#include "core/formats/printed/libtorch_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sleuth::printed {
namespace {

/// A type's name is a backend followed by one of these. Where one ends in another, the longer comes first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 23> scalarTypes{{
    {"ComplexHalf", "complex32"},
    {"ComplexFloat", "complex64"},
    {"ComplexDouble", "complex128"},
    {"Float8_e4m3fn", "float8_e4m3fn"},
    {"Float8_e4m3fnuz", "float8_e4m3fnuz"},
    {"Float8_e5m2", "float8_e5m2"},
    {"Float8_e5m2fnuz", "float8_e5m2fnuz"},
    {"BFloat16", "bfloat16"},
    {"Half", "float16"},
    {"Float", "float32"},
    {"Double", "float64"},
    {"Bool", "bool"},
    {"Byte", "uint8"},
    {"Char", "int8"},
    {"Short", "int16"},
    {"Int", "int32"},
    {"Long", "int64"},
    {"UInt16", "uint16"},
    {"UInt32", "uint32"},
    {"UInt64", "uint64"},
    // Quantized values are printed as floats.
    {"QUInt8", "float32"},
    {"QInt8", "float32"},
    {"QInt32", "float32"},
}};

struct Footer {
    std::string_view type;
    DType dtype;
    Shape shape;
    /// It then opens the print, and its parts follow.
    bool sparse = false;
};

/// Passes what a quantized tensor's footer goes on with, which can hold further prints.
void skipToClosingBracket(Cursor& cursor) {
    const Cursor start = cursor;
    for (int depth = 1; depth > 0; ++cursor.at) {
        if (cursor.atEnd())
            start.fail("the print is cut off: its `]` is missing");
        depth += (cursor.peek() == '[') - (cursor.peek() == ']');
    }
}

std::optional<Footer> takeFooter(Cursor& cursor) {
    Cursor ahead = cursor;
    if (!ahead.take("["))
        return std::nullopt;
    ahead.skipBlanks();
    const bool variable = ahead.take("Variable[");
    Footer footer{ahead.takeWord()};
    if (!footer.type.ends_with("Type") || (variable && !ahead.take("]")) || !ahead.take("{"))
        return std::nullopt;
    const std::string_view name = footer.type.substr(0, footer.type.size() - 4);
    const auto* known = std::ranges::find_if(scalarTypes, [&](const auto& type) { return name.ends_with(type.first); });
    if (known == scalarTypes.end())
        ahead.fail(fmt::format("prints of the type `{}` cannot be read", footer.type.substr(0, 40)));
    footer.dtype = dtypeNamed(known->second).value_or(DType());
    footer.shape = ahead.takeShape(",");
    if (!ahead.take("}"))
        ahead.failExpecting("a size such as `{2,3}`");
    footer.sparse = name.starts_with("Sparse");
    ahead.skipBlanks();
    if (ahead.take(","))
        skipToClosingBracket(ahead);
    else if (!footer.sparse && !ahead.take("]"))
        ahead.failExpecting("`]`");
    cursor = ahead;
    return footer;
}

PrintedTensor readDense(const Cursor& atFooter, const Footer& footer, std::size_t floor) {
    PrintedTensor print;
    print.form = PrintForm::Libtorch;
    print.keywords["type"] = footer.type;
    Cursor source = atFooter;
    print.values = takeRowsAbove(source, floor, footer.shape);
    assemble(print, source, footer.dtype, footer.shape);
    print.span.begin = source.at;
    return print;
}

void takeHeading(Cursor& cursor, std::string_view heading) {
    cursor.skipSpace();
    if (!cursor.take(heading))
        cursor.failExpecting(fmt::format("`{}`", heading));
}

PrintedTensor takeSparse(Cursor& cursor, const Footer& opening) {
    PrintedTensor print;
    print.form = PrintForm::Libtorch;
    print.keywords["type"] = opening.type;
    print.value.layout = "sparse_coo";
    for (const std::string name : {"indices", "values"}) {
        takeHeading(cursor, name + ":");
        const std::size_t floor = cursor.at;
        cursor.at = std::min(cursor.text.find('[', floor), cursor.text.size());
        const Cursor atFooter = cursor;
        const std::optional<Footer> footer = takeFooter(cursor);
        if (!footer)
            cursor.failExpecting("a line such as `[ CPUFloatType{2} ]`");
        adopt(print, name, readDense(atFooter, *footer, floor));
    }
    takeHeading(cursor, "size:");
    takeHeading(cursor, "[");
    print.wholeShape = print.value.shape = cursor.takeShape(",");
    takeHeading(cursor, "]");
    takeHeading(cursor, "]");
    return print;
}

} // namespace

std::optional<PrintedTensor> takeLibtorchPrint(Cursor& cursor, std::size_t floor) {
    const Cursor atFooter = cursor;
    const std::optional<Footer> footer = takeFooter(cursor);
    if (!footer)
        return std::nullopt;
    PrintedTensor print = footer->sparse ? takeSparse(cursor, *footer) : readDense(atFooter, *footer, floor);
    print.span = {footer->sparse ? atFooter.at : print.span.begin, cursor.at};
    return print;
}

void takeLibtorchFooter(Cursor& cursor, PrintedTensor& print) {
    Cursor ahead = cursor;
    ahead.skipSpace();
    const Cursor atFooter = ahead;
    const std::optional<Footer> footer = takeFooter(ahead);
    // An empty tensor's print is its footer alone.
    if (!footer || footer->sparse || print.value.isSparse() || elementCount(footer->shape) == 0)
        return;
    print.form = PrintForm::Libtorch;
    print.keywords["type"] = footer->type;
    assemble(print, atFooter, footer->dtype, footer->shape);
    cursor = ahead;
    print.span.end = cursor.at;
}

} // namespace sleuth::printed

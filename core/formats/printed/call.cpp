#include "core/formats/printed/assemble.h"
#include "core/formats/printed/brackets.h"
#include "core/formats/printed/encode.h"
#include "core/formats/printed/list.h"
#include "core/formats/printed/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sleuth::printed {
namespace {

constexpr std::size_t longestKeywordValue = 2000;
constexpr std::uint64_t widestOpaqueElement = 1 << 20;

struct SparsePart {
    std::string_view keyword;
    std::string_view part;
    /// Early versions do not print it.
    std::string_view usualLayout;
};

constexpr std::array<SparsePart, 5> sparseParts{{
    {"indices", "indices", "sparse_coo"},
    {"crow_indices", "compressed_indices", "sparse_csr"},
    {"col_indices", "plain_indices", "sparse_csr"},
    {"ccol_indices", "compressed_indices", "sparse_csc"},
    {"row_indices", "plain_indices", "sparse_csc"},
}};

/// `tensor(2x3)` is prose, but `tensor(0.5oops)` is a damaged print.
bool beginsLikeNumber(Cursor ahead) {
    if (takeNumber(ahead))
        return true;
    ahead.take("-");
    return ahead.takeCount() && ahead.sees(".");
}

std::optional<PrintForm> takeOpening(Cursor& cursor) {
    Cursor ahead = cursor;
    const std::string_view name = ahead.takeWord();
    if ((name != "tensor" && name != "array" && name != "Array" && name != "exact") || !ahead.take("("))
        return std::nullopt;
    ahead.skipSpace();
    Cursor first = ahead;
    if (!first.sees("[") && !first.sees("...,") && !beginsLikeNumber(first) && !first.atEnd()) {
        const std::string_view keyword = first.takeWord();
        if ((!keyword.ends_with("indices") && keyword != "values") || !first.sees("="))
            return std::nullopt;
    }
    cursor = ahead;
    return name == "tensor" ? PrintForm::Torch : name == "exact" ? PrintForm::Exact : PrintForm::NumPyRepr;
}

/// Up to the comma or bracket that ends it.
std::string takeKeywordValue(Cursor& cursor) {
    const std::size_t begin = cursor.at;
    int depth = 0;
    for (bool quoted = false; quoted || depth > 0 || (cursor.peek() != ',' && cursor.peek() != ')'); ++cursor.at) {
        const char letter = cursor.peek();
        if (letter == '\n' && depth == 0) {
            const std::size_t end = cursor.at;
            cursor.skipSpace();
            return std::string(trimmed(TextSpan{begin, end}.of(cursor.text)));
        }
        if (cursor.atEnd() || cursor.at - begin > longestKeywordValue) {
            cursor.at = begin;
            cursor.fail("the print is cut off: its `)` is missing");
        }
        quoted ^= letter == '\'';
        if (!quoted)
            depth +=
                (letter == '(' || letter == '<' || letter == '[') - (letter == ')' || letter == '>' || letter == ']');
    }
    return std::string(trimmed(TextSpan{begin, cursor.at}.of(cursor.text)));
}

/// A call as it is written, before its keywords are given their meaning.
struct Call {
    Cursor source;
    PrintedTensor print;
    bool hasArray = false;
    std::optional<Shape> size;
    /// Those that are the values of its keywords.
    std::vector<Call> inner;
    /// The keyword whose value it is.
    std::string givenAs;

    [[nodiscard]] std::string_view keyword(const std::string& name) const {
        const auto found = print.keywords.find(name);
        const std::string_view value = found == print.keywords.end() ? "" : trimmed(found->second, "'");
        return value.substr(value.starts_with("torch.") ? 6 : 0);
    }
};

Call takeArguments(Cursor& cursor, const Cursor& source, PrintForm form, bool nested) {
    Call call{source};
    call.print.form = form;
    Cursor ahead = cursor;
    call.hasArray = ahead.takeWord().empty() || !ahead.sees("=");
    if (call.hasArray)
        call.print.values = takeArray(cursor, true);
    for (bool first = !call.hasArray; cursor.skipSpace(), !cursor.take(")"); first = false) {
        if (!first && !cursor.take(","))
            cursor.failExpecting("`,` or `)`");
        cursor.skipSpace();
        ahead = cursor;
        const std::string name(cursor.takeWord());
        if (name.empty() || !cursor.take("="))
            ahead.failExpecting("a keyword such as `dtype=`");
        ahead = cursor;
        if (const auto innerForm = nested ? std::nullopt : takeOpening(cursor)) {
            call.inner.emplace_back(takeArguments(cursor, ahead, *innerForm, true)).givenAs = name;
            continue;
        }
        call.print.keywords[name] = takeKeywordValue(cursor);
        if (name == "size" || name == "shape") {
            const bool opened = ahead.take("(");
            call.size = ahead.takeShape(",");
            if (!opened || !ahead.take(")"))
                ahead.failExpecting("a size such as `(2, 3)`");
        }
    }
    return call;
}

std::optional<DType> statedDType(const Call& call) {
    const std::string_view name = call.keyword("dtype");
    if (name.empty())
        return std::nullopt;
    if (call.print.form == PrintForm::Exact && call.print.keywords.contains("width")) {
        const std::uint64_t width = Cursor{call.keyword("width")}.takeCount().value_or(0);
        if (width == 0 || width > widestOpaqueElement)
            call.source.fail("`width=` is no size of an element");
        return DType(std::string(name), width);
    }
    if (call.print.keywords.contains("quantization_scheme"))
        return DType("float32", 4);
    // NumPy names an array of the other byte order as in '>f4'.
    if (name.size() > 2 && (name[0] == '>' || name[0] == '<')) {
        const std::map<char, std::string> kinds{{'f', "float"}, {'i', "int"}, {'u', "uint"}, {'c', "complex"}};
        if (const auto bytes = Cursor{name.substr(2)}.takeCount(); bytes && kinds.contains(name[1]))
            if (auto dtype = dtypeNamed(kinds.at(name[1]) + std::to_string(8 * *bytes)))
                return dtype;
    }
    std::optional<DType> dtype = dtypeNamed(name);
    if (!dtype)
        call.source.fail(fmt::format("prints of the dtype `{}` cannot be read", name.substr(0, 40)));
    return dtype;
}

PrintedTensor assembleDense(Call call, const std::optional<DType>& dtype) {
    if (!call.hasArray)
        call.source.fail("the print has no numbers");
    assemble(call.print, call.source, dtype, call.size);
    return std::move(call.print);
}

void checkSparse(const Call& call) {
    const PrintedTensor& print = call.print;
    const std::string& layout = print.value.layout;
    const bool compressed =
        layout == "sparse_csr" || layout == "sparse_csc" || layout == "sparse_bsr" || layout == "sparse_bsc";
    if (!compressed && layout != "sparse_coo")
        call.source.fail(fmt::format("prints of the layout `{}` cannot be read", layout.substr(0, 40)));
    if (compressed ? !print.parts.contains("compressed_indices") || !print.parts.contains("plain_indices")
                   : !print.parts.contains("indices"))
        call.source.fail("the sparse tensor lacks some of its indices");
}

PrintedTensor assembleFromParts(Call call) {
    PrintedTensor& print = call.print;
    const bool exact = print.form == PrintForm::Exact;
    bool hasValues = false;
    for (Call& inner : call.inner) {
        const std::string name = inner.givenAs;
        const auto* sparse = std::ranges::find(sparseParts, name, &SparsePart::keyword);
        std::optional<DType> dtype = statedDType(inner);
        if (name == "values") {
            hasValues = true;
            dtype = dtype ? dtype : statedDType(call);
        } else if (!exact && sparse == sparseParts.end()) {
            inner.source.fail(fmt::format("`{}=` is no part of a sparse tensor", name.substr(0, 40)));
        } else if (!exact) {
            print.value.layout = sparse->usualLayout;
            dtype = dtype.value_or(DType("int64", 8));
        }
        adopt(print, exact || name == "values" ? name : std::string(sparse->part),
              assembleDense(std::move(inner), dtype));
    }
    if (!hasValues || !call.size)
        call.source.fail(hasValues ? "the sparse tensor lacks its `size=`" : "the sparse tensor lacks its `values=`");
    if (!call.keyword("layout").empty())
        print.value.layout = call.keyword("layout");
    if (!exact || print.value.isSparse())
        checkSparse(call);
    else if (print.value.values.shape != *call.size)
        call.source.fail("the values do not match `shape=`");
    print.wholeShape = print.value.shape = *call.size;
    return std::move(print);
}

} // namespace

std::optional<PrintedTensor> takeCall(Cursor& cursor) {
    const Cursor source = cursor;
    if (cursor.sees("masked_array(data="))
        cursor.fail("masked arrays cannot be read; print `.filled()` instead");
    const std::optional<PrintForm> form = takeOpening(cursor);
    if (!form)
        return std::nullopt;
    Call call = takeArguments(cursor, source, *form, false);
    call.print.span = {source.at, cursor.at};
    if (!call.hasArray)
        return assembleFromParts(std::move(call));
    const std::optional<DType> dtype = statedDType(call);
    return assembleDense(std::move(call), dtype);
}

} // namespace sleuth::printed

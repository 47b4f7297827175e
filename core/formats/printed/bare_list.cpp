#include "core/formats/printed/assemble.h"
#include "core/formats/printed/brackets.h"
#include "core/formats/printed/list.h"
#include "core/formats/printed/number.h"

namespace sleuth::printed {
namespace {

/// `<NDArray 2x3 @cpu(0)>`.
std::optional<Shape> takeMxNetFooter(Cursor& cursor) {
    Cursor ahead = cursor;
    ahead.skipSpace();
    if (!ahead.take("<NDArray "))
        return std::nullopt;
    const Shape shape = ahead.takeShape("x");
    ahead.skipBlanks();
    const std::size_t length = ahead.text.substr(ahead.at, 40).find('>');
    if (!ahead.sees("@") || length == std::string_view::npos)
        ahead.failExpecting("MXNet's `@cpu(0)>`");
    cursor.at = ahead.at + length + 1;
    return shape;
}

/// Tells an array from `[1/10]`, `[2021-03-04 10:00]`, `[0 7 main.py]` and a Python list, by its first few words.
bool beginsLikeArray(Cursor ahead, bool announced) {
    constexpr int wordsToSee = 8;
    int depth = 0;
    for (; depth <= wordsToSee * wordsToSee && ahead.take("["); ahead.skipBlanks())
        ++depth;
    int numbers = 0;
    int floats = 0;
    int others = 0;
    for (; numbers + others < wordsToSee && !ahead.atEndOfLine() && !ahead.sees("]"); ahead.skipBlanks()) {
        if (numbers > 0 && (ahead.take("...,") || ahead.take("...")))
            continue;
        if (const auto number = takeNumber(ahead)) {
            ++numbers;
            floats += number->kind == PrintedNumber::Kind::Integer ? 0 : 1;
            if (numbers == 1 && ahead.sees(","))
                return false;
        } else if (numbers == 0) {
            return false;
        } else {
            ++others;
            const std::string_view word = ahead.text.substr(ahead.at, 80);
            ahead.at += std::min(word.find_first_of(" \t\n]"), word.size());
        }
    }
    if (numbers == 1 && depth > 1) {
        while (ahead.take("]")) {
        }
        return !ahead.sees(",");
    }
    if (numbers > 1)
        return depth > 1 || floats > 1 || numbers > 2 * others;
    if (others > 0 || depth > 1)
        return false;
    if (!ahead.take("]"))
        return numbers == 1 && (announced || floats == 1);
    return takeMxNetFooter(ahead).has_value() || (ahead.atEndOfLine() && (announced || floats == 1));
}

} // namespace

std::optional<PrintedTensor> takeBareList(Cursor& cursor, bool announced) {
    if (!cursor.sees("[") || !beginsLikeArray(cursor, announced))
        return std::nullopt;
    const Cursor source = cursor;
    PrintedTensor print;
    print.values = takeArray(cursor, false);
    std::optional<Shape> size = takeMxNetFooter(cursor);
    print.form = size ? PrintForm::MxNet : PrintForm::NumPy;
    if (size && size->empty())
        size.reset(); // MXNet puts a scalar in brackets.
    assemble(print, source, std::nullopt, size);
    print.span = {source.at, cursor.at};
    return print;
}

} // namespace sleuth::printed

#include "core/formats/printed/cursor.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace sleuth::printed {

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

bool beginsWithMargin(std::string_view line, std::string_view margin) {
    const auto alike = [](char left, char right) { return left == right || (isDigit(left) && isDigit(right)); };
    return std::ranges::equal(line.substr(0, margin.size()), margin, alike) &&
           trimmed(line.substr(margin.size(), 1)).empty();
}

bool Cursor::atEndOfLine() const {
    Cursor ahead = *this;
    ahead.skipBlanks();
    return ahead.atEnd() || ahead.peek() == '\n';
}

bool Cursor::take(std::string_view expected) {
    const bool found = sees(expected);
    at += found ? expected.size() : 0;
    return found;
}

std::string_view Cursor::takeWord() {
    const std::size_t begin = at;
    while (isLetter(peek()) || isDigit(peek()))
        ++at;
    return text.substr(begin, at - begin);
}

std::optional<std::uint64_t> Cursor::takeCount() {
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), count);
    if (error != std::errc())
        return std::nullopt;
    at = static_cast<std::size_t>(end - text.data());
    return count;
}

Shape Cursor::takeShape(std::string_view separator) {
    Shape shape;
    while (const auto size = takeCount()) {
        shape.push_back(*size);
        if (!take(separator))
            break;
        skipSpace();
    }
    try {
        (void)elementCount(shape);
    } catch (const std::overflow_error&) {
        fail("the size has more than 2^63 elements");
    }
    return shape;
}

void Cursor::skipBlanks() {
    while (isBlank(peek()))
        ++at;
}

void Cursor::skipSpace() {
    skipBlanks();
    while (take("\n")) {
        skipBlanks();
        if (beginsWithMargin(text.substr(at), margin))
            at += margin.size();
        skipBlanks();
    }
}

void Cursor::countNumber() const {
    if (++*numbersRead > mostPrintedNumbers)
        fail(fmt::format("the text has more than the limit of {} numbers; save such tensors as .npy",
                         mostPrintedNumbers));
}

void Cursor::fail(const std::string& cause) const {
    const std::string_view before = text.substr(0, std::min(at, text.find_last_not_of(" \t\n")));
    throw UnreadablePrint(1 + static_cast<int>(std::ranges::count(before, '\n')), cause);
}

void Cursor::failExpecting(std::string_view expected) const {
    if (atEnd())
        fail(fmt::format("the print is cut off where {} should follow", expected));
    std::string found(text.substr(at, 24));
    found.resize(std::min(found.find_first_of(" \t\n", 1), found.size()));
    std::ranges::replace_if(
        found, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    fail(fmt::format("`{}` stands where {} should be", found, expected));
}

} // namespace sleuth::printed

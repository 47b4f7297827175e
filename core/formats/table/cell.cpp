#include "core/formats/table/cell.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace sleuth::table {
namespace {

constexpr std::size_t longestNumber = 400;
constexpr std::string_view decimalDigits = "0123456789";
constexpr std::array<std::string_view, 8> missingWords{"", "NA", "N/A", "n/a", "#N/A", "<NA>", "null", "None"};

/// Without its marks between thousands. Nothing if they stand elsewhere.
std::optional<std::string> ungrouped(std::string_view whole, char point) {
    const std::size_t first = whole.find_first_not_of(decimalDigits);
    if (first == std::string_view::npos)
        return std::string(whole);
    const char mark = whole[first];
    if (first == 0 || first > 3 || whole[0] == '0' ||
        (mark != '\'' && mark != ' ' && mark != (point == '.' ? ',' : '.')))
        return std::nullopt;
    std::string digits(whole.substr(0, first));
    for (whole.remove_prefix(first); !whole.empty(); whole.remove_prefix(4)) {
        if (whole.size() < 4 || whole[0] != mark || whole.substr(1, 3).find_first_not_of(decimalDigits) != whole.npos)
            return std::nullopt;
        digits += whole.substr(1, 3);
    }
    return digits;
}

template <typename Number>
bool readWhole(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

std::optional<Cell> readReal(std::string_view text, char point) {
    const std::string sign = text.starts_with('-') ? "-" : "";
    if (text.starts_with('-') || text.starts_with('+'))
        text.remove_prefix(1);
    double value = 0;
    if (text.find_first_of("nNiI") == 0)
        return readWhole(sign + std::string(text), value) ? std::optional(Cell{.value = value}) : std::nullopt;

    const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
    const std::string_view exponent = text.substr(mantissa.size());
    const std::size_t pointAt = std::min(mantissa.find(point), mantissa.size());
    const std::string_view fraction = mantissa.substr(std::min(pointAt + 1, mantissa.size()));
    const std::optional<std::string> whole = ungrouped(mantissa.substr(0, pointAt), point);
    if (!whole || (whole->size() > 1 && whole->front() == '0' && pointAt == text.size()))
        return std::nullopt;
    if (pointAt == text.size()) {
        Cell cell{.kind = Cell::Kind::Integer};
        if (!readWhole(sign + *whole, cell.integer))
            return std::nullopt;
        cell.value = static_cast<double>(cell.integer);
        return cell;
    }
    short power = 0;
    if (!readWhole(sign + *whole + "." + std::string(fraction).append(exponent), value) ||
        (!exponent.empty() && !readWhole(exponent.substr(exponent[1] == '+' ? 2 : 1), power)))
        return std::nullopt;
    const std::string digits = *whole + std::string(fraction);
    return Cell{.value = value,
                .digits = static_cast<int>(digits.size() - std::min(digits.find_first_not_of('0'), digits.size())),
                .decimals = static_cast<int>(fraction.size()) - power,
                .endsInZeros = fraction.size() > 1 && fraction.back() == '0'};
}

/// Without the brackets and the "j" of "(1e+00-2e+00j)".
std::optional<Cell> readComplex(std::string_view text) {
    std::size_t middle = text.find_last_of("+-");
    if (middle != text.npos && middle > 1 && (text[middle - 1] == 'e' || text[middle - 1] == 'E'))
        middle = text.find_last_of("+-", middle - 1);
    if (middle == text.npos)
        return std::nullopt;
    std::optional<Cell> real = readReal(text.substr(0, middle), '.');
    const std::optional<Cell> imaginary = readReal(text.substr(middle), '.');
    if (!real || !imaginary)
        return std::nullopt;
    real->kind = Cell::Kind::Complex;
    real->value.imag(imaginary->value.real());
    return real;
}

} // namespace

std::optional<Cell> readCell(std::string_view text, char point) {
    if (text.size() > longestNumber)
        return std::nullopt;
    if (std::ranges::count(missingWords, text) > 0)
        return Cell{.kind = Cell::Kind::Missing, .value = std::nan("")};
    if (text == "True" || text == "TRUE" || text == "true")
        return readReal("1", point);
    if (text == "False" || text == "FALSE" || text == "false")
        return readReal("0", point);
    if (text.starts_with('(') && text.ends_with("j)"))
        return readComplex(text.substr(1, text.size() - 3));
    return readReal(text, point);
}

bool isNumber(std::string_view text) {
    return std::ranges::any_of(std::array{'.', ','}, [&](char point) {
        const std::optional<Cell> cell = readCell(text, point);
        return cell && cell->kind != Cell::Kind::Missing;
    });
}

} // namespace sleuth::table

#include "core/formats/table/table_file.h"

#include "core/formats/plain_value.h"
#include "core/formats/printed/read.h"
#include "core/formats/row_major.h"
#include "core/formats/table/cell.h"
#include "core/formats/table/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>

namespace sleuth {
namespace {

using table::Cell;
using table::Row;

/// With fewer, a column is rounded only if its format is seen to be fixed.
constexpr int fewestRoundedDigits = 4;

/// The one that makes numbers of more cells. "1,234" is one with either.
char choosePoint(const std::vector<Row>& data, char separator, std::vector<std::string>& notes) {
    std::int64_t leadOfComma = 0;
    std::string ambiguous;
    const auto hasComma = [](const Row& row) {
        return std::ranges::any_of(row.cells, [](const std::string& cell) { return cell.find(',') != cell.npos; });
    };
    if (std::ranges::none_of(data, hasComma))
        return '.';
    for (const Row& row : data) {
        for (const std::string& cell : row.cells) {
            const bool withComma = table::readCell(cell, ',').has_value();
            const bool withPoint = table::readCell(cell, '.').has_value();
            leadOfComma += (withComma ? 1 : 0) - (withPoint ? 1 : 0);
            if (withComma && withPoint && ambiguous.empty() && cell.find(',') != std::string::npos)
                ambiguous = fmt::format("{} on line {}", quotedWord(cell), row.line);
        }
    }
    if (leadOfComma != 0 || ambiguous.empty())
        return leadOfComma > 0 ? ',' : '.';
    notes.push_back(fmt::format("The comma of {} could be read in two ways, and was taken for {}.", ambiguous,
                                separator == ',' ? "a mark between thousands" : "the decimal point"));
    return separator == ',' ? '.' : ',';
}

/// Nothing if some cell is text.
std::optional<std::vector<Cell>> numbersIn(const std::vector<Row>& data, std::size_t column, char point) {
    std::vector<Cell> cells;
    for (const Row& row : data) {
        const std::optional<Cell> cell = table::readCell(row.cells[column], point);
        if (!cell)
            return std::nullopt;
        cells.push_back(*cell);
    }
    return cells;
}

ColumnDigits digitsOf(const std::vector<Cell>& cells) {
    ColumnDigits column{.decimals = SHRT_MIN};
    std::vector<int> counts;
    for (const Cell& cell : cells) {
        column.isRounded |=
            cell.endsInZeros || cell.digits >= fewestRoundedDigits || cell.decimals >= fewestRoundedDigits;
        column.decimals = std::max(column.decimals, cell.decimals);
        column.digits = std::max(column.digits, cell.digits);
        if (cell.digits > 0)
            counts.push_back(cell.digits);
    }
    std::ranges::sort(counts);
    column.usualDigits = counts.empty() ? 0 : counts[(counts.size() - 1) / 2];
    const auto hasAllDecimals = [&](const Cell& cell) { return cell.decimals == column.decimals; };
    column.isRounded |= cells.size() > 2 && column.decimals > 1 && std::ranges::all_of(cells, hasAllDecimals);
    return column;
}

/// Side by side. As in `numpy.loadtxt`, an axis of length 1 is dropped.
NamedTensor tensorOfColumns(std::span<const std::vector<Cell>> columns) {
    const std::size_t rows = columns[0].size();
    const Shape shape = columns.size() == 1 || rows == 1 ? Shape{rows * columns.size()} : Shape{rows, columns.size()};
    std::vector<ColumnDigits> digits;
    Cell::Kind kind = Cell::Kind::Integer;
    for (const std::vector<Cell>& column : columns) {
        digits.push_back(digitsOf(column));
        for (const Cell& cell : column)
            kind = std::max(kind, cell.kind);
    }
    const auto gather = [&](const char* dtype, const auto& take) {
        std::vector<decltype(take(Cell()))> numbers;
        for (std::size_t row = 0; row < rows; ++row)
            for (const std::vector<Cell>& column : columns)
                numbers.push_back(take(column[row]));
        return denseTensor(arrayOfNumbers(dtype, shape, numbers));
    };
    return {.value = kind == Cell::Kind::Integer ? gather("int64", [](const Cell& cell) { return cell.integer; })
                     : kind == Cell::Kind::Complex
                         ? gather("complex128", [](const Cell& cell) { return cell.value; })
                         : gather("float64", [](const Cell& cell) { return cell.value.real(); }),
            .named = false,
            .printed = true,
            .columns = std::make_shared<const std::vector<ColumnDigits>>(std::move(digits))};
}

NamedTensor tensorOfTexts(const std::vector<Row>& data, std::size_t column) {
    std::vector<std::string> texts(data.size());
    std::ranges::transform(data, texts.begin(), [&](const Row& row) { return row.cells[column]; });
    return {.value = denseTensor(arrayOfTexts({texts.size()}, texts))};
}

/// A double would make neighbours of them equal.
bool hasLongIntegers(const std::vector<Cell>& cells) {
    constexpr std::int64_t largestExact = std::int64_t{1} << 53;
    return std::ranges::any_of(
        cells, [](const Cell& cell) { return cell.integer > largestExact || cell.integer < -largestExact; });
}

void addSurroundings(table::Layout& layout, TensorFile& file) {
    std::erase_if(layout.titles, [](const std::string& title) { return title.starts_with("sep="); }); // For Excel.
    const auto add = [&](const char* name, DenseArray array) {
        file.plainValues.push_back({.name = name, .value = denseTensor(std::move(array)), .incidental = true});
    };
    if (!layout.titles.empty())
        add("(title)", arrayOfTexts({}, std::array{fmt::format("{}", fmt::join(layout.titles, "\n"))}));
    if (!layout.emptyPlaces.empty())
        add("(empty rows)", arrayOfNumbers("int64", {layout.emptyPlaces.size()}, layout.emptyPlaces));
}

} // namespace

TableLikeness likenessToTable(std::string_view text) {
    constexpr std::size_t judgedBytes = 4 << 20;
    const table::Rows rows = table::sampleRows(cleanPastedText(text.substr(0, judgedBytes)));
    const auto isAllNumbers = [](const Row& row) { return std::ranges::all_of(row.cells, table::isNumber); };
    if (!rows.filled.empty() && std::ranges::all_of(rows.filled, isAllNumbers))
        return TableLikeness::Numbers;
    const std::size_t width = rows.usualWidth();
    const auto fits = [&](const Row& row) {
        return row.cells.size() == width && std::ranges::any_of(row.cells, table::isNumber);
    };
    const auto first = std::ranges::find_if(rows.filled, fits);
    const auto hasWidth = [&](const Row& row) { return row.cells.size() == width; };
    return first != rows.filled.end() && std::all_of(first, rows.filled.end(), hasWidth) ? TableLikeness::Some
                                                                                         : TableLikeness::None;
}

TensorFile readTableFile(std::string_view text, const std::stop_token& stop) {
    if (text.size() > mostPrintedBytes)
        throw UnsupportedArray(fmt::format("it is larger than the limit of {} MiB for text", mostPrintedBytes >> 20));
    const std::string clean = cleanPastedText(text);
    const char separator = table::sampleRows(clean).separator;
    table::Layout layout = table::layOut(table::splitRows(clean, separator, stop));
    if (layout.data.empty())
        throw UnsupportedArray("it is a table without a row of data");
    TensorFile file;
    const char point = choosePoint(layout.data, separator, file.notes);
    const std::size_t width = layout.data[0].cells.size();
    std::vector<std::vector<Cell>> columns;
    for (std::size_t index = 0; index < width; throwIfStopped(stop), ++index) {
        std::optional<std::vector<Cell>> cells = numbersIn(layout.data, index, point);
        file.tensors.push_back(cells ? tensorOfColumns({&*cells, 1}) : tensorOfTexts(layout.data, index));
        NamedTensor& column = file.tensors.back();
        if (cells && hasLongIntegers(*cells) && column.value.dtype().name() != "int64")
            column = tensorOfTexts(layout.data, index);
        else if (cells && (width == 1 || !hasLongIntegers(*cells)))
            columns.push_back(std::move(*cells));
        column.named = !layout.names.empty() && !layout.names[index].empty();
        column.name = column.named ? layout.names[index] : fmt::format("column {}", index + 1);
    }
    if (columns.size() == width && layout.names.empty())
        file.tensors = {tensorOfColumns(columns)};
    else if (columns.size() == width)
        file.wholeTable = std::make_shared<const NamedTensor>(tensorOfColumns(columns));
    addSurroundings(layout, file);
    return file;
}

} // namespace sleuth

#include "core/formats/printed/libtorch_rows.h"

#include "core/formats/printed/number.h"

#include <fmt/core.h>

#include <cmath>

namespace sleuth::printed {
namespace {

/// Goes upwards, because only the shape in the footer tells the first row from a label or a log line before it.
class RowReader {
public:
    RowReader(Cursor& cursor, std::size_t floor, const Shape& shape)
        : cursor_(cursor), footer_(cursor), floor_(floor), shape_(shape),
          rows_(shape.empty() ? 1 : shape[shape.size() - std::min<std::size_t>(shape.size(), 2)]),
          columns_(shape.size() < 2 ? 1 : shape.back()) {}

    PrintedArray read() {
        const std::uint64_t count = elementCount(shape_);
        if (count > cursor_.at - floor_)
            failForLackOfRows();
        if (count > mostPrintedNumbers - *cursor_.numbersRead) {
            *cursor_.numbersRead = mostPrintedNumbers;
            cursor_.countNumber();
        }
        *cursor_.numbersRead += count;
        array_.shown = shape_;
        array_.numbers.resize(count);
        if (count == 0)
            return std::move(array_);
        slice_.resize(rows_ * columns_);
        std::vector<bool> seen(count / slice_.size());
        for (std::size_t slices = 0; slices < seen.size(); ++slices) {
            for (std::uint64_t end = columns_; end > 0;)
                end = readBlock(end);
            const std::uint64_t slice = shape_.size() > 2 ? readSliceHeading() : 0;
            if (seen[slice])
                cursor_.fail("this slice stands here and again below");
            seen[slice] = true;
            std::copy(slice_.begin(), slice_.end(), &array_.numbers[slice * slice_.size()]);
        }
        return std::move(array_);
    }

private:
    [[noreturn]] void failForLackOfRows() const {
        footer_.fail(fmt::format("the lines above this one do not hold the {} numbers that it announces",
                                 shape_.empty() ? "1" : shapeText(shape_)));
    }

    /// The nearest line above `end` that is not blank, without its margin. Empty if there is none.
    [[nodiscard]] TextSpan lineAbove(std::size_t end) const {
        while (end > floor_) {
            const std::size_t newline = TextSpan{floor_, end}.of(cursor_.text).rfind('\n');
            const std::size_t begin = newline == std::string_view::npos ? floor_ : floor_ + newline + 1;
            std::string_view line = trimmed(TextSpan{begin, end}.of(cursor_.text));
            if (beginsWithMargin(line, cursor_.margin))
                line = trimmed(line.substr(cursor_.margin.size()));
            const auto at = static_cast<std::size_t>(line.data() - cursor_.text.data());
            if (!line.empty())
                return {at, at + line.size()};
            end = begin == floor_ ? floor_ : begin - 1;
        }
        return {floor_, floor_};
    }

    /// Cuts "Columns 9 to 12" off the line, and gives 8. Whatever follows may be joined to it without a space,
    /// so its end has to be known.
    std::optional<std::uint64_t> cutColumnsHeading(TextSpan& line, std::uint64_t end) {
        const std::size_t found = line.of(cursor_.text).find("Columns ");
        if (shape_.size() < 2 || found == std::string_view::npos)
            return std::nullopt;
        Cursor heading{cursor_.text, line.begin + found + 8};
        const std::uint64_t first = heading.takeCount().value_or(0);
        if (first == 0 || !heading.sees(" to "))
            return std::nullopt;
        if (first > end || !heading.take(fmt::format(" to {}", end)))
            heading.fail(fmt::format("these columns should end with column {}", end));
        cursor_.at = line.begin + found;
        line.begin = heading.at;
        return first - 1;
    }

    /// The power of ten of "1e-05 *".
    int readScale(TextSpan line) {
        const std::string_view written = trimmed(line.of(cursor_.text), " \t*");
        Cursor number{cursor_.text, static_cast<std::size_t>(written.data() - cursor_.text.data())};
        number.at += written.find_last_of(" \t:=") + 1;
        cursor_.at = std::min(cursor_.at, number.at);
        const std::optional<PrintedNumber> scale = takeNumber(number);
        const long double power = scale ? std::log10(scale->real.value) : NAN;
        if (!(std::fabs(power - std::round(power)) < 1e-4))
            number.fail("the scale before `*` is not a power of ten");
        return static_cast<int>(std::lround(power));
    }

    [[nodiscard]] bool isScaleLine(TextSpan line) const {
        const std::string_view text = line.of(cursor_.text);
        return text.ends_with(" *") && text.size() > 2 && isDigit(text[text.size() - 3]);
    }

    /// Reads the block whose columns end before `end`, and gives its first.
    std::uint64_t readBlock(std::uint64_t end) {
        std::vector<TextSpan> lines(rows_);
        for (std::uint64_t row = rows_; row-- > 0;) {
            lines[row] = lineAbove(cursor_.at);
            if (lines[row].begin == lines[row].end || isScaleLine(lines[row]))
                failForLackOfRows();
            cursor_.at = lines[row].begin;
        }
        const std::size_t top = cursor_.at;
        std::optional<std::uint64_t> first = cutColumnsHeading(lines[0], end);
        int scale = 0;
        if (TextSpan above = lineAbove(top); !first) {
            first = cutColumnsHeading(above, end);
            if (!shape_.empty() && isScaleLine(above)) {
                scale = readScale(above);
                if (above = lineAbove(cursor_.at); !first && above.of(cursor_.text).ends_with(fmt::format(" {}", end)))
                    first = cutColumnsHeading(above, end);
            }
        }
        if (!first && end != columns_)
            Cursor{cursor_.text, top}.fail("a heading such as `Columns 1 to 8` is missing above this line");
        const std::uint64_t width = end - first.value_or(0);
        if (!first && cursor_.at == top && shape_.size() <= 2)
            cursor_.at = lines[0].begin = afterLabel(lines[0], width);
        for (std::uint64_t row = 0; row < rows_; ++row)
            readRow(lines[row], scale, std::span(slice_).subspan(row * columns_ + end - width, width));
        return first.value_or(0);
    }

    /// Where the last `width` words of the line begin, if what stands before them is not just more numbers.
    [[nodiscard]] std::size_t afterLabel(TextSpan line, std::uint64_t width) const {
        std::string_view label = line.of(cursor_.text);
        for (std::uint64_t word = 0; word < width && !label.empty(); ++word) {
            label = label.substr(0, label.find_last_not_of(" \t") + 1);
            label = label.substr(0, label.find_last_of(" \t:=") + 1);
        }
        const bool isLabel = label.find_first_not_of(" \t0123456789.+-e") != std::string_view::npos;
        return line.begin + (isLabel ? label.size() : 0);
    }

    void readRow(TextSpan line, int scale, std::span<PrintedNumber> row) const {
        Cursor reader{cursor_.text.substr(0, line.end), line.begin};
        std::size_t count = 0;
        for (reader.skipBlanks(); !reader.atEnd(); reader.skipBlanks(), ++count) {
            const std::optional<PrintedNumber> number = takeNumber(reader, scale);
            if (!number)
                reader.failExpecting(fmt::format("a number of the {} tensor below", shapeText(shape_)));
            if (count < row.size())
                row[count] = *number;
        }
        if (count != row.size())
            reader.fail(fmt::format("this row has {} numbers, and should have {}", count, row.size()));
    }

    /// The row-major number of "(2,1,.,.) =". Slices do not come in that order: their first axis runs fastest.
    std::uint64_t readSliceHeading() {
        const TextSpan line = lineAbove(cursor_.at);
        const std::size_t opening = line.of(cursor_.text).rfind('(');
        Cursor heading{cursor_.text, line.begin + opening + 1};
        const Shape position = opening == std::string_view::npos ? Shape() : heading.takeShape(",");
        if (position.size() + 2 != shape_.size() || !heading.take(".,.) =") || !heading.atEndOfLine())
            cursor_.fail("a slice's heading, such as `(1,.,.) =`, is missing above this line");
        std::uint64_t slice = 0;
        for (std::size_t axis = 0; axis < position.size(); ++axis) {
            if (position[axis] == 0 || position[axis] > shape_[axis])
                heading.fail(fmt::format("a {} tensor has no such slice", shapeText(shape_)));
            slice = slice * shape_[axis] + position[axis] - 1;
        }
        cursor_.at = line.begin + opening;
        return slice;
    }

    Cursor& cursor_;
    const Cursor footer_;
    std::size_t floor_;
    const Shape& shape_;
    std::uint64_t rows_;
    std::uint64_t columns_;
    std::vector<PrintedNumber> slice_;
    PrintedArray array_;
};

} // namespace

PrintedArray takeRowsAbove(Cursor& cursor, std::size_t floor, const Shape& shape) {
    return RowReader(cursor, floor, shape).read();
}

} // namespace sleuth::printed

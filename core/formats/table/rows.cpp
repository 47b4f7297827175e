#include "core/formats/table/rows.h"

#include "core/formats/bad_file.h"
#include "core/formats/table/cell.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace sleuth::table {
namespace {

constexpr std::size_t mostCells = 20'000'000;
constexpr std::size_t sampledLines = 100;

class Splitter {
public:
    explicit Splitter(char separator) : rows_{.separator = separator} {
        ::csv_init(&parser_, CSV_REPALL_NL);
        ::csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    }
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;
    ~Splitter() { ::csv_free(&parser_); }

    /// Line by line, since the library knows neither comments nor line numbers.
    Rows split(std::string_view text, std::size_t mostLines, const std::stop_token& stop) {
        for (; !text.empty() && line_ < mostLines; throwIfStopped(stop)) {
            const std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            ++line_;
            if (!openSince_ && line.starts_with('#') && !line.starts_with("#N/A")) {
                rows_.comments.emplace_back(line);
                continue;
            }
            openSince_ = openSince_ ? openSince_ : line_;
            feed(line);
            feed("\n");
            if (cellCount_ > mostCells)
                throw UnsupportedArray(
                    fmt::format("it has more than the limit of {} cells; save it with `numpy.save`", mostCells));
        }
        return std::move(rows_);
    }

    /// The line of a row that has not ended, or 0.
    [[nodiscard]] std::size_t openSince() const { return openSince_; }

private:
    void feed(std::string_view text) {
        const auto onCell = [](void* cell, std::size_t size, void* self) {
            static_cast<Splitter*>(self)->addCell({static_cast<const char*>(cell), size});
        };
        const auto onRow = [](int, void* self) { static_cast<Splitter*>(self)->endRow(); };
        if (::csv_parse(&parser_, text.data(), text.size(), onCell, onRow, this) != text.size())
            throw BadFile(fmt::format("line {}: {}", line_, ::csv_strerror(::csv_error(&parser_))));
    }

    void addCell(std::string_view cell) {
        cell.remove_prefix(std::min(cell.find_first_not_of(' '), cell.size()));
        cell = cell.substr(0, cell.find_last_not_of(' ') + 1);
        if ((!cell.empty() || rows_.separator != ' ') && ++cellCount_ <= mostCells)
            cells_.emplace_back(cell);
    }

    void endRow() {
        if (!std::ranges::all_of(cells_, &std::string::empty))
            rows_.filled.push_back({line_, std::move(cells_)});
        else if (!cells_.empty())
            rows_.emptyPlaces.push_back(std::ssize(rows_.filled));
        cells_.clear();
        openSince_ = 0;
    }

    csv_parser parser_{};
    Rows rows_;
    std::vector<std::string> cells_;
    std::size_t line_ = 0;
    std::size_t openSince_ = 0;
    std::size_t cellCount_ = 0;
};

/// How much of the text it explains as numbers in rows of one width, and then how many such rows it splits.
std::pair<std::size_t, std::size_t> meritOf(const Rows& rows) {
    const std::size_t width = rows.usualWidth();
    std::pair<std::size_t, std::size_t> merit;
    // Under the header "a,b", "1,2" is no number.
    if (width == 1 && rows.filled[0].cells[0].find(',') != std::string::npos && !isNumber(rows.filled[0].cells[0]))
        return merit;
    for (const Row& row : rows.filled) {
        if (row.cells.size() != width)
            continue;
        for (const std::string& cell : row.cells)
            merit.first += isNumber(cell) ? cell.size() + 1 : 0;
        merit.second += width > 1 ? 1 : 0;
    }
    return merit;
}

} // namespace

std::size_t Rows::usualWidth() const {
    std::map<std::size_t, std::size_t> rowsByWidth;
    std::size_t usual = 0;
    for (const Row& row : filled)
        if (const std::size_t count = ++rowsByWidth[row.cells.size()]; count >= rowsByWidth[usual])
            usual = row.cells.size();
    return usual;
}

Rows sampleRows(std::string_view text) {
    constexpr std::size_t sampledBytes = 4 << 20;
    std::vector<Rows> candidates;
    for (const char separator : {',', '\t', ';', '|', ' '})
        candidates.push_back(Splitter(separator).split(text.substr(0, sampledBytes), sampledLines, {}));
    return std::move(*std::ranges::max_element(candidates, {}, meritOf));
}

Rows splitRows(std::string_view text, char separator, const std::stop_token& stop) {
    Splitter splitter(separator);
    Rows rows = splitter.split(text, text.size(), stop);
    if (splitter.openSince() != 0)
        throw UnsupportedArray(fmt::format("line {}: a quote is never closed", splitter.openSince()));
    return rows;
}

} // namespace sleuth::table

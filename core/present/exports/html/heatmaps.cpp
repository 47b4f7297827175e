#include "core/present/exports/html/heatmaps.h"

#include "core/present/exports/escape.h"
#include "core/present/exports/shown_runs.h"
#include "core/present/heatmap/colours.h"
#include "core/present/heatmap/heatmap.h"
#include "core/present/words/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace sleuth {
namespace {

constexpr std::size_t mostMapRows = 40;
constexpr std::size_t mostMapColumns = 64;
constexpr std::size_t mostLargeCells = 20;
constexpr std::size_t mostValueRows = 12;
constexpr std::size_t mostValueColumns = 9;
constexpr std::size_t excerptSide = 7;
constexpr std::size_t longestValue = 70;
/// Past both, a picture takes too long to say which element gives each block its shade.
constexpr std::uint64_t manyMarks = 1 << 14;
constexpr std::uint64_t manyElements = 1 << 27;

std::string styleOf(const ShadeLook& look) {
    if (!look.fill)
        return "";
    const Colour fill = *look.fill;
    const bool isLight = 299 * (fill >> 16) + 587 * (fill >> 8 & 0xFF) + 114 * (fill & 0xFF) > 135'000;
    return fmt::format(" style=\"background:#{:06x};color:#{:06x}\"", fill, look.ink.value_or(isLight ? 0 : 0xFFFFFF));
}

/// No sliders: a page cannot move them, and a bad element in another slice must show.
Grid gridOf(const Shape& shape) {
    Arrangement arrangement = defaultArrangement(shape);
    for (AxisPlace& place : arrangement)
        if (place.on == AxisPlace::On::Slider)
            place.on = AxisPlace::On::Rows;
    return {shape, arrangement};
}

Blocks wholeOf(const Lane& lane, std::size_t most) {
    int shift = 0;
    while (((lane.length() - 1) >> shift) >= most)
        ++shift;
    return {0, ((lane.length() - 1) >> shift) + 1, shift};
}

Blocks around(std::uint64_t position, const Lane& lane, std::size_t most) {
    const std::size_t count = std::min<std::uint64_t>(most, lane.length());
    return {std::min(position - std::min<std::uint64_t>(position, count / 2), lane.length() - count), count, 0};
}

/// `cell` gives the td at a row and column, counted from the table's corner.
template <typename CellWriter>
std::string tableOf(const Grid& grid, Blocks rows, Blocks columns, bool fine, const CellWriter& cell) {
    const auto label = [](const Lane& lane, Blocks blocks, std::size_t at) {
        const std::uint64_t position = (blocks.first + at) << blocks.shift;
        return lane.offsetAt(position) ? lane.labelAt(position) : "";
    };
    const std::size_t step = fine && columns.count > 4 ? 8 : fine ? 4 : 1;
    std::string html = fine ? "<table class=\"map fine\"><tr><th>" : "<table class=\"map\"><tr><th>";
    for (std::size_t column = 0; column < columns.count; column += step)
        html += fmt::format("<th colspan={}>{}", step,
                            2 * (columns.count - column) > step || column == 0 ? label(grid.columns(), columns, column)
                                                                               : "");
    for (std::size_t row = 0; row < rows.count; ++row) {
        html += "\n<tr><th>" + (fine && row % 4 != 0 ? "" : label(grid.rows(), rows, row));
        for (std::size_t column = 0; column < columns.count; ++column)
            html += cell(row, column);
    }
    return html + "</table>";
}

std::string figure(const std::string& caption, const std::string& content) {
    return fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n", escapeMarkup(caption), content);
}

std::string briefly(const DType& dtype, std::span<const std::byte> element) {
    const auto number = element.empty() ? std::nullopt : dtype.decode(element);
    if (!number)
        return element.empty() ? "∷" : "#";
    if (std::string exact = dtype.format(element); exact.size() <= 7)
        return exact;
    if (dtype.kind() == DType::Kind::Complex)
        return fmt::format("{:.2g}{:+.2g}j", number->real(), number->imag());
    const std::string fourDigits = fmt::format("{:.4g}", number->real());
    return fourDigits.find('e') == std::string::npos ? fourDigits : fmt::format("{:.2g}", number->real());
}

class HeatmapWriter {
public:
    HeatmapWriter(const Case& found, const CaptureReport& report, const std::vector<RunPtr>& runs)
        : found_(found), report_(report), shape_(report.capture.value.shape), grid_(gridOf(shape_)),
          suspects_(suspectElements(found, report)) {
        if (report.capture.expected)
            add("expected", &report.capture.expected->value);
        for (const RunPtr& run : runs) {
            const Capture* capture = run->find(report.capture.name);
            add(cutText(runLabel(*run), longestValue), capture ? &capture->value : nullptr);
        }
    }

    std::string write() {
        std::string figures;
        const bool fits = grid_.rows().length() <= mostValueRows && grid_.columns().length() <= mostValueColumns;
        if (!suspects_.empty() || !fits)
            figures += overview("Causes", causeLayer(report_));
        if (const Definedness* checked = definednessOf(found_, report_))
            figures += overview("Memcheck", markLayer({{checked->undefined, Shade::Undefined}}, Shade::Defined));
        const CellPosition centre = grid_.cellOf(suspects_.next(0).value_or(0)).value_or(CellPosition{});
        const Blocks rows = around(centre.row, grid_.rows(), fits ? mostValueRows : excerptSide);
        const Blocks columns = around(centre.column, grid_.columns(), fits ? mostValueColumns : excerptSide);
        if (!fits)
            figures +=
                fmt::format("</div><p class=\"faint\">Values {}:</p><div class=\"figures\">",
                            suspects_.empty() ? "at the start" : "around " + indexText(shape_, suspects_.first()));
        scale_ = fit(rows, columns);
        for (const Column& column : columns_)
            figures += figure(column.label, values(column, rows, columns));
        return fmt::format("<div class=\"figures\">{}</div>\n{}{}", figures, legend(), unpaired_);
    }

private:
    /// A value that has the report's shape.
    struct Column {
        std::string label;
        const TensorValue* value;
        ElementReader reader;
    };

    void add(const std::string& label, const TensorValue* value) {
        if (value && value->shape == shape_)
            columns_.push_back({label, value, ElementReader(*value)});
        else
            unpaired_ += fmt::format("<p class=\"faint\">{}: {}.</p>\n", escapeMarkup(label),
                                     value ? escapeMarkup(typeText(*value)) : "not captured");
    }

    [[nodiscard]] std::string placeOf(std::uint64_t index) const {
        return shape_.empty() ? "the value" : indexText(shape_, index);
    }

    std::string overview(std::string caption, const Layer& layer) {
        const Picture picture(grid_, layer);
        const Blocks rows = wholeOf(grid_.rows(), mostMapRows);
        const Blocks columns = wholeOf(grid_.columns(), mostMapColumns);
        const std::vector<Shade> shades = picture.reduce(rows, columns);
        const bool isShrunk = rows.shift + columns.shift > 0;
        const bool findsWorst = layer.marked->count() < manyMarks || grid_.elements() < manyElements;
        const auto cell = [&](std::size_t row, std::size_t column) -> std::string {
            const Shade shade = shades[row * columns.count + column];
            if (shade == Shade::Gap)
                return "<td>";
            used_.insert(shade);
            const ShadeLook look = lookOf(shade, {});
            std::optional<std::uint64_t> index;
            if (!isShrunk || shade == layer.background)
                index = grid_.indexAt({row << rows.shift, column << columns.shift});
            else if (findsWorst)
                index = grid_.indexAt(picture.worstCellIn({row, 1, rows.shift}, {column, 1, columns.shift}));
            std::string tip = index ? placeOf(*index) + ": " + look.name : look.name;
            for (const Column& each : columns_)
                if (index && (shade != layer.background || &each == &columns_.front()))
                    tip += fmt::format("\n{}: {}", each.label, cutText(each.reader.textAt(*index), longestValue));
            return fmt::format("<td{} data-tip=\"{}\">{}", styleOf(look), escapeMarkup(tip), look.glyph);
        };
        if (isShrunk)
            caption += fmt::format(". Each cell shows the worst of {}x{}", std::uint64_t{1} << rows.shift,
                                   std::uint64_t{1} << columns.shift);
        if (shape_.size() > 2)
            caption += fmt::format(". Down: {}; across: {}", grid_.titleOf(AxisPlace::On::Rows),
                                   grid_.titleOf(AxisPlace::On::Columns));
        return figure(caption,
                      tableOf(grid_, rows, columns, std::max(rows.count, columns.count) > mostLargeCells, cell));
    }

    /// To the first value, where garbage cannot swamp it.
    [[nodiscard]] Scale fit(Blocks rows, Blocks columns) const {
        std::set<double> numbers;
        for (std::size_t at = 0; at < rows.count * columns.count && !columns_.empty(); ++at) {
            const auto index = grid_.indexAt({rows.first + at / columns.count, columns.first + at % columns.count});
            const auto element = index ? columns_[0].reader.bytesAt(*index) : std::span<const std::byte>();
            const auto number = element.empty() ? std::nullopt : columns_[0].value->dtype().decode(element);
            if (number && std::isfinite(number->real()))
                numbers.insert(number->real());
        }
        return numbers.empty() ? Scale{} : Scale::spanning(*numbers.begin(), *numbers.rbegin());
    }

    std::string values(const Column& shown, Blocks rows, Blocks columns) {
        const Layer layer = valueLayer(*shown.value, ComplexPart::Real, scale_);
        return tableOf(grid_, rows, columns, false, [&](std::size_t row, std::size_t column) -> std::string {
            const auto index = grid_.indexAt({rows.first + row, columns.first + column});
            if (!index)
                return "<td>";
            Shade shade{};
            layer.shade(*index, {&shade, 1});
            used_.insert(isStep(shade) ? Shade::FirstStep : shade);
            const std::string tip = placeOf(*index) + " = " + cutText(shown.reader.textAt(*index), longestValue);
            return fmt::format("<td{}{} data-tip=\"{}\">{}", suspects_.contains(*index) ? " class=\"suspect\"" : "",
                               styleOf(lookOf(shade, scale_)), escapeMarkup(tip),
                               escapeMarkup(briefly(shown.value->dtype(), shown.reader.bytesAt(*index))));
        });
    }

    [[nodiscard]] std::string legend() const {
        std::string html = "<p class=\"legend\">";
        for (const Shade shade : used_) {
            if (shade == Shade::FirstStep)
                html += colourBar();
            else if (shade != Shade::BelowRange && shade != Shade::AboveRange)
                html += fmt::format("<span>{} {}</span> ", swatchHtml(shade, scale_), lookOf(shade, scale_).name);
        }
        if (used_.contains(Shade::BelowRange) || used_.contains(Shade::AboveRange))
            html += "<span>Values past the bar take its end's colour.</span> ";
        return html + (suspects_.empty() ? "" : "<span>Suspect values are framed.</span>") + "</p>\n";
    }

    [[nodiscard]] std::string colourBar() const {
        constexpr int lastStop = 8;
        std::vector<std::string> stops;
        for (int stop = 0; stop <= lastStop; ++stop)
            stops.push_back(fmt::format("#{:06x}", colourOnBar(scale_, static_cast<double>(stop) / lastStop)));
        const bool isComplex = report_.capture.value.dtype().kind() == DType::Kind::Complex;
        return fmt::format(
            "<span>{}{:.4g} <span class=\"swatch bar\" style=\"background:linear-gradient(to right,{})\">"
            "</span> {:.4g}</span> ",
            isComplex ? "real part " : "", scale_.low, fmt::join(stops, ","), scale_.high);
    }

    const Case& found_;
    const CaptureReport& report_;
    const Shape& shape_;
    Grid grid_;
    ElementSet suspects_;
    std::vector<Column> columns_;
    std::string unpaired_;
    Scale scale_;
    std::set<Shade> used_;
};

} // namespace

std::string swatchHtml(Shade shade, const Scale& scale) {
    const ShadeLook look = lookOf(shade, scale);
    return fmt::format("<span class=\"swatch\"{}>{}</span>", styleOf(look), look.glyph);
}

std::string heatmapsHtml(const Case& found, const CaptureReport& report, const std::vector<RunPtr>& runs) {
    if (elementCount(report.capture.value.shape) == 0)
        return "<p class=\"faint\">It has no elements.</p>\n";
    try {
        return HeatmapWriter(found, report, runs).write();
    } catch (const std::length_error&) {
        return "<p class=\"faint\">It has too many elements to draw.</p>\n";
    }
}

std::string heatmapsHtml(const Case& found, const CaptureReport& report) {
    return heatmapsHtml(found, report, tellingRuns(found, report));
}

} // namespace sleuth

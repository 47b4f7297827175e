#include "core/prints/overview.h"
#include "core/prints/report/report.h"
#include "core/prints/sparse_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

constexpr std::size_t mostSheetsInFull = 4;

/// Below each line with a number that is not exact stands a line that marks those numbers.
Pane paneOf(const JudgedPrint& column) {
    const std::string& text = column.print.text;
    std::string glyphs(text.size(), ' ');
    for (const LossMark& mark : column.losses.marks)
        if (const std::size_t length = mark.span.end - mark.span.begin;
            mark.loss != Loss::Exact && mark.span.end <= text.size())
            glyphs.replace(mark.span.begin, length, length, glyphOf(mark.loss));
    Pane pane{headingOf(column.print)};
    std::size_t begin = 0;
    for (const std::string& line : linesOf(text)) {
        pane.lines.push_back(line);
        if (const std::string below = glyphs.substr(begin, line.size());
            below.find_first_not_of(' ') != std::string::npos)
            pane.lines.push_back(below);
        begin += line.size() + 1;
    }
    return pane;
}

std::string patternText(const TensorValue& value) {
    const std::optional<SparsePattern> pattern = patternOf(value, 20, 40);
    if (!pattern)
        return "";
    std::string text = pattern->rowsInCell * pattern->columnsInCell == 1
                           ? "  @ marks a stored value:\n"
                           : fmt::format("  @ marks a block of {}x{} with a stored value:\n", pattern->rowsInCell,
                                         pattern->columnsInCell);
    for (std::uint64_t row = 0; row < pattern->rows; ++row) {
        text += "   ";
        for (std::uint64_t column = 0; column < pattern->columns; ++column)
            text += pattern->counts[row * pattern->columns + column] > 0 ? " @" : " .";
        text += '\n';
    }
    return text;
}

std::string lossLines(const JudgedPrint& column, std::size_t headingWidth, const Style& style) {
    std::vector<std::string> lines;
    for (auto group = column.losses.groups.rbegin(); group != column.losses.groups.rend(); ++group) {
        const auto& [loss, found] = *group;
        if (loss != Loss::Exact || lines.empty())
            lines.push_back(style.plain(fmt::format("{} {}: {}{}{}", glyphOf(loss), describe(loss), found.count,
                                                    found.example.empty() ? "" : ", such as ", found.example)));
    }
    if (lines.empty())
        lines.push_back(style.plain(fmt::format("{} {}", glyphOf(column), summaryOf(column))));
    else if (column.losses.indicesLost > 0)
        lines.push_back(
            fmt::format("{} indices hidden or changed: {}", glyphOf(Loss::Hidden), column.losses.indicesLost));
    for (const std::string& warning : column.warnings)
        lines.push_back(style.strong("Warning: " + warning));
    return fmt::format("  {:<{}}  {}\n", style.plain(headingOf(column.print)), headingWidth,
                       fmt::join(lines, "\n" + std::string(headingWidth + 4, ' ')));
}

std::string sheetText(const PrintSheet& sheet, const PrintsView& view) {
    const TensorValue& value = sheet.value;
    const Run& run = *sheet.subject.run;
    std::string facts = fmt::format("  {} {}", value.dtype().name(), shapeText(value.shape));
    if (value.isSparse())
        facts += " " + value.layout;
    if (sheet.subject.reference)
        facts += fmt::format(", in run {} ({})", run.number, labelOf(run));
    std::string text = view.style.strong(sheet.subject.report->capture.name) + view.style.plain(facts) + "\n";
    for (const Finding& finding : sheet.subject.report->findings)
        text += "  " + view.style.cause(finding.cause, describe(finding, sheet.subject.report->capture)) + "\n";
    if (!sheet.brokenInvariant.empty())
        text += "  " + view.style.strong("Malformed: " + sheet.brokenInvariant + ".") + "\n";
    else if (value.isSparse())
        text += "  Its invariants hold.\n";
    text += (value.isSparse() ? patternText(value) : "") + "\n";

    std::vector<Pane> panes;
    std::size_t headingWidth = 0;
    for (const JudgedPrint& column : sheet.columns) {
        headingWidth = std::max(headingWidth, headingOf(column.print).size());
        if (column.print.error.empty())
            panes.push_back(paneOf(column));
    }
    text += sideBySide(std::move(panes), view);
    for (const JudgedPrint& column : sheet.columns)
        text += lossLines(column, headingWidth, view.style);
    return text + "\n";
}

std::string gridText(std::span<const PrintSheet> sheets, const Style& style) {
    const Overview overview = overviewOf(sheets);
    std::vector<std::string> lines{""};
    for (const std::string& row : overview.rows)
        lines.push_back(style.plain(row));
    std::set<char> used;
    for (std::size_t column = 0; column < overview.columns.size(); ++column) {
        const std::size_t begin = std::ranges::max(lines, {}, &std::string::size).size() + 3;
        for (std::string& line : lines)
            line.resize(begin, ' ');
        lines[0] += style.plain(overview.columns[column]);
        for (std::size_t row = 0; row < overview.rows.size(); ++row)
            if (const auto cell = overview.cells.find({row, column}); cell != overview.cells.end())
                for (const JudgedPrint& judged : sheets[cell->second].columns)
                    lines[row + 1] += *used.insert(glyphOf(judged)).first;
    }

    std::vector<std::string> headings;
    for (const JudgedPrint& judged : sheets.front().columns)
        headings.push_back(style.plain(headingOf(judged.print)));
    std::vector<std::string> legend;
    for (const Loss loss : allLosses)
        if (used.contains(glyphOf(loss)))
            legend.push_back(fmt::format("{} {}", glyphOf(loss), describe(loss)));
    for (const auto& [glyph, meaning] : glyphsWithoutLoss)
        if (used.contains(glyph))
            legend.push_back(fmt::format("{} {}", glyph, meaning));
    return fmt::format("The worst loss in each of: {}.\n{}\n\n{}\n\n", fmt::join(headings, ", "),
                       fmt::join(legend, "   "), fmt::join(lines, "\n"));
}

/// For each printer and each loss that misleads, or each error: how many captures have it, and the first.
std::string highlightsText(std::span<const PrintSheet> sheets, const Style& style) {
    struct Highlight {
        std::size_t captures = 0;
        std::string first;
    };
    std::map<std::pair<std::size_t, std::string>, Highlight> highlights;
    std::string warnings;
    for (const PrintSheet& sheet : sheets) {
        const std::string& name = sheet.subject.report->capture.name;
        if (!sheet.brokenInvariant.empty())
            warnings += style.strong(fmt::format("`{}` is malformed: {}.", name, sheet.brokenInvariant)) + "\n";
        for (std::size_t place = 0; place < sheet.columns.size(); ++place) {
            const JudgedPrint& column = sheet.columns[place];
            const auto note = [&](std::string_view what, const std::string& example) {
                Highlight& highlight = highlights[{place, fmt::format("{}: {}", headingOf(column.print), what)}];
                if (highlight.captures++ == 0)
                    highlight.first = fmt::format("`{}`{}{}", name, example.empty() ? "" : ": ", example);
            };
            for (const auto& [loss, group] : column.losses.groups)
                if (loss > Loss::Rounded)
                    note(describe(loss), group.example);
            for (const auto& [glyph, meaning] : glyphsWithoutLoss)
                if (glyph == glyphOf(column))
                    note(meaning, summaryOf(column).substr(glyph == '-' ? KeptPrint::missingPrefix.size() : 0));
            for (const std::string& warning : column.warnings)
                warnings +=
                    style.strong(fmt::format("Warning: {} of `{}`: {}", headingOf(column.print), name, warning)) + "\n";
        }
    }
    std::string text;
    for (const auto& [key, highlight] : highlights)
        text += style.plain(fmt::format("{} in {} of {} captures", key.second, highlight.captures, sheets.size())) +
                "\n    " + style.faint(highlight.first) + "\n";
    const auto sparse = std::ranges::count_if(
        sheets, [](const PrintSheet& sheet) { return sheet.value.isSparse() && sheet.brokenInvariant.empty(); });
    return text + (sparse > 0 ? fmt::format("Sparse tensors whose invariants hold: {}.\n", sparse) : "") + warnings +
           "\n";
}

} // namespace

std::string sheetsText(std::span<const PrintSheet> sheets, std::span<const std::string> notes, const PrintsView& view) {
    std::string text;
    if (sheets.size() <= mostSheetsInFull || view.showsAll)
        for (const PrintSheet& sheet : sheets)
            text += sheetText(sheet, view);
    else
        text = gridText(sheets, view.style) + highlightsText(sheets, view.style) +
               view.style.plain(fmt::format("Add --capture '{}' for the prints of one, or --all.",
                                            sheets.front().subject.report->capture.name)) +
               "\n";
    for (const std::string& note : notes)
        text += view.style.faint("note: " + note) + "\n";
    return text;
}

} // namespace sleuth

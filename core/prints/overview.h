#pragma once

#include "core/prints/sheet.h"

namespace sleuth {

/// Many captures as a grid. One named "ROW / COLUMN" stands there; any other has a row of its own.
struct Overview {
    std::vector<std::string> rows;
    std::vector<std::string> columns;
    /// By row and column, a place among the sheets.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> cells;
};

[[nodiscard]] Overview overviewOf(std::span<const PrintSheet> sheets);

/// The glyph of its worst loss, or one of `glyphsWithoutLoss`.
[[nodiscard]] char glyphOf(const JudgedPrint& judged);

inline constexpr std::array<std::pair<char, std::string_view>, 3> glyphsWithoutLoss{
    {{'x', "failed"}, {'-', "missing"}, {'?', "not read back"}}};

/// Its error, or its losses.
[[nodiscard]] std::string summaryOf(const JudgedPrint& judged);

/// What the printers do that is worse than rounding, the worst first, as sentences: "TorchScript drops imaginary
/// parts in 12 captures, such as `z`." If they do nothing of the kind, one sentence says so.
[[nodiscard]] std::vector<std::string> newsOf(std::span<const PrintSheet> sheets);

/// The printers of a sheet's columns, with their versions only where those tell two apart.
[[nodiscard]] std::vector<std::string> printerNamesOf(const PrintSheet& sheet);

/// A built-in scenario whose captures are there to be printed, and which has no fault to find.
[[nodiscard]] bool isAboutPrints(const Scenario& scenario);

} // namespace sleuth

#include "core/present/timeline/chart.h"

#include "core/present/timeline/outline.h"
#include "core/present/words/timeline_rows.h"

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

constexpr std::size_t mostRowsOfLines = 4;
constexpr std::size_t deepestModule = 8;

bool isOutsideModules(const StepLabel& label) {
    return label.module.empty() && label.phase != StepLabel::Phase::Optimizer;
}

/// The first few that the fault reaches.
std::set<SourceLine> linesWithRows(const StepIndex& steps) {
    std::set<SourceLine> lines;
    for (auto step = steps.nextMarked(steps.timeline().source); step && lines.size() < mostRowsOfLines;
         step = steps.nextMarked(*step + 1))
        if (const StepLabel& label = steps.labelOf(*step); isOutsideModules(label) && label.at.known())
            lines.insert(label.at);
    return lines;
}

/// For each label. Processes share their rows, and so do other lines and deep modules.
std::vector<std::string> mergedRowNames(const StepIndex& steps) {
    const std::set<SourceLine> lines = linesWithRows(steps);
    const std::string& ofSource = steps.labelOf(steps.timeline().source).module;
    std::vector<std::string> names;
    for (std::size_t depth = deepestModule;; --depth) {
        names.clear();
        for (const StepLabel& label : steps.timeline().labels) {
            StepLabel merged{.at = label.at, .module = label.module, .phase = label.phase};
            if (!label.module.empty() && label.module != ofSource)
                merged.module = depth == 0 ? std::string_view("other modules") : modulePrefix(label.module, depth);
            names.push_back(isOutsideModules(label) && !lines.contains(label.at) ? "other lines" : rowNameOf(merged));
        }
        if (depth == 0 || std::set(names.begin(), names.end()).size() <= Chart::mostRows)
            return names;
    }
}

} // namespace

std::uint32_t Chart::stepNear(std::size_t row, std::uint32_t column, std::uint32_t reach) const {
    const std::vector<Cell>& cells = rows[row].cells;
    const auto rank = [&](const Cell& cell) {
        const auto at = static_cast<std::uint32_t>(&cell - cells.data());
        const std::uint32_t distance = std::max(at, column) - std::min(at, column);
        return std::tuple(cell.steps == 0, cell.marked == 0 || distance > reach, distance);
    };
    return std::ranges::min_element(cells, {}, rank)->leading;
}

Chart makeChart(const StepIndex& steps) {
    constexpr std::uint32_t noRow = UINT32_MAX;
    const std::vector<std::string> names = mergedRowNames(steps);
    Chart chart{.rowOfLabel = std::vector(names.size(), noRow),
                .columns = std::min(steps.size(), Chart::mostColumns),
                .stepCount = steps.size()};
    for (std::uint32_t step = 0; step < steps.size(); ++step) {
        const Timeline::Entry& entry = steps[step];
        std::uint32_t& row = chart.rowOfLabel[entry.label];
        if (row == noRow) {
            const auto named = std::ranges::find(chart.rows, names[entry.label], &Chart::Row::name);
            row = static_cast<std::uint32_t>(named - chart.rows.begin());
            if (named == chart.rows.end())
                chart.rows.push_back({names[entry.label], std::vector<Chart::Cell>(chart.columns)});
        }
        const std::uint32_t column = chart.columnOf(step);
        Chart::Cell& cell = chart.rows[row].cells[column];
        if (cell.steps == 0 || (cell.marked == 0 && entry.isMarked != 0) || step == steps.timeline().source)
            cell.leading = step;
        ++cell.steps;
        cell.marked += entry.isMarked != 0 ? 1 : 0;
        const bool begins = step == 0 || entry.iteration != steps[step - 1].iteration;
        if (steps.hasIterations() && begins && (chart.ticks.empty() || chart.ticks.back().column != column))
            chart.ticks.push_back({column, entry.iteration});
    }
    return chart;
}

} // namespace sleuth

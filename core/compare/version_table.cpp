#include "core/compare/version_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

namespace sleuth {
namespace {

VersionTable::Cell cellOf(const Case& found, std::size_t index) {
    std::set<Cause> causes;
    forEachFinding(found, [&](const auto& finding) {
        if (isFault(finding))
            causes.insert(finding.cause);
    });
    const bool ran = !found.runs.empty() && found.runs.front()->outcome.finished();
    const Standing standing = !causes.empty()                                             ? Standing::Affected
                              : !ran                                                      ? Standing::CannotRun
                              : found.verdict == Verdict::Inconclusive || !found.complete ? Standing::Inconclusive
                                                                                          : Standing::Clean;
    return {standing, {causes.begin(), causes.end()}, index};
}

/// Of torch, or else NumPy, or else Python. Empty if that interpreter ran nothing.
std::string labelOf(std::span<const Case> cases, std::size_t column, std::size_t width) {
    for (const char* library : {"torch", "numpy"})
        for (std::size_t index = column; index < cases.size(); index += width)
            if (const auto& libraries = cases[index].environment.libraries; libraries.contains(library))
                return fmt::format("{} {}", library, libraries.at(library));
    for (std::size_t index = column; index < cases.size(); index += width)
        if (!cases[index].environment.pythonVersion.empty())
            return "Python " + cases[index].environment.pythonVersion;
    return "";
}

/// By version among those with torch, or else NumPy; the others keep their order, after them.
std::vector<std::size_t> orderOf(const std::vector<std::string>& labels) {
    std::vector<std::size_t> order(labels.size());
    std::iota(order.begin(), order.end(), 0);
    for (const char* kind : {"torch ", "numpy ", "Python "}) {
        const auto end = std::stable_partition(order.begin(), order.end(),
                                               [&](std::size_t column) { return labels[column].starts_with(kind); });
        std::stable_sort(order.begin(), end, [&](std::size_t left, std::size_t right) {
            return ::strverscmp(labels[left].c_str(), labels[right].c_str()) < 0;
        });
        if (end != order.begin())
            break;
    }
    return order;
}

bool isJudged(const VersionTable::Cell& cell) {
    return cell.standing == Standing::Affected || cell.standing == Standing::Clean;
}

void findChanges(VersionTable::Row& row) {
    std::optional<std::size_t> last;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        if (!isJudged(row.cells[column]))
            continue;
        if (last && row.cells[*last].causes != row.cells[column].causes)
            row.changes.emplace_back(*last, column);
        last = column;
    }
}

std::string summarize(const VersionTable::Row& row, const std::vector<VersionTable::Column>& columns) {
    std::vector<std::string> clauses;
    clauses.reserve(row.changes.size() + 2);
    for (const auto& [from, to] : row.changes)
        clauses.push_back(fmt::format("changes from {} to {} between {} and {}", describe(row.cells[from]),
                                      describe(row.cells[to]), columns[from].label, columns[to].label));
    std::vector<std::string> unjudged;
    for (std::size_t column = 0; column < columns.size(); ++column)
        if (!isJudged(row.cells[column]))
            unjudged.push_back(columns[column].label);
    if (const auto judged = std::ranges::find_if(row.cells, isJudged); judged != row.cells.end() && row.changes.empty())
        clauses.push_back(fmt::format("is {} {}", describe(*judged),
                                      unjudged.empty() ? "on every interpreter" : "wherever it was judged"));
    if (!unjudged.empty())
        clauses.push_back(fmt::format("could not be judged on {}", fmt::join(unjudged, " or ")));
    return fmt::format("`{}` {}.", row.scenario, fmt::join(clauses, ", and "));
}

} // namespace

std::string_view nameOf(Standing standing) {
    constexpr std::array names{"affected", "clean", "cannot-run", "inconclusive"};
    return names.at(static_cast<std::size_t>(standing));
}

std::string describe(const VersionTable::Cell& cell) {
    if (cell.standing != Standing::Affected)
        return cell.standing == Standing::CannotRun ? "cannot run" : std::string(nameOf(cell.standing));
    std::vector<std::string_view> names;
    names.reserve(cell.causes.size());
    for (const Cause cause : cell.causes)
        names.push_back(wordsFor(cause).name);
    return fmt::format("affected ({})", fmt::join(names, ", "));
}

VersionTable tabulateVersions(std::span<const Case> cases, const std::vector<std::string>& interpreters) {
    const std::size_t width = interpreters.size();
    std::vector<std::string> labels;
    labels.reserve(width);
    for (std::size_t column = 0; column < width; ++column)
        labels.push_back(labelOf(cases, column, width));
    const std::vector<std::size_t> order = orderOf(labels);

    VersionTable table;
    for (const std::size_t column : order) {
        const std::string& label = labels[column];
        const std::string& interpreter = interpreters[column];
        table.columns.push_back({interpreter, label.empty() ? interpreter
                                              : std::ranges::count(labels, label) > 1
                                                  ? fmt::format("{} ({})", label, interpreter)
                                                  : label});
    }
    for (std::size_t start = 0; width > 0 && start + width <= cases.size(); start += width) {
        VersionTable::Row& row = table.rows.emplace_back(VersionTable::Row{cases[start].scenario.name});
        for (const std::size_t column : order)
            row.cells.push_back(cellOf(cases[start + column], start + column));
        findChanges(row);
        row.summary = summarize(row, table.columns);
    }
    return table;
}

} // namespace sleuth

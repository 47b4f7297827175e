#include "core/present/words/timeline_rows.h"

#include "core/model/run.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {

std::string rowNameOf(const StepLabel& label) {
    const std::string name = label.phase == StepLabel::Phase::Optimizer ? "the optimizer"
                             : !label.module.empty()                    ? label.module
                             : label.at.known()                         ? describe(label.at)
                                                                        : "elsewhere";
    return label.process.empty() ? name : name + ", " + label.process;
}

bool TimelineTable::isTelling() const {
    return !rows.empty() &&
           (iterations > 1 || std::ranges::any_of(rows, [](const Row& row) { return !row.first.module.empty(); }));
}

TimelineTable tabulate(const Timeline& timeline, std::uint64_t mostColumns) {
    const std::vector<Timeline::Entry> entries = timeline.readEntries();
    TimelineTable table;
    std::map<std::string, std::size_t> places;
    std::vector<std::string> names(timeline.labels.size());
    std::ranges::transform(timeline.labels, names.begin(), rowNameOf);
    for (const Timeline::Entry& entry : entries) {
        table.iterations = std::max(table.iterations, std::uint64_t{entry.iteration} + 1);
        if (entry.isMarked != 0 && places.try_emplace(names[entry.label], table.rows.size()).second)
            table.rows.push_back({names[entry.label], timeline.labels[entry.label], entry.iteration});
    }
    table.iterationsPerColumn = std::max<std::uint64_t>(1, (table.iterations + mostColumns - 1) / mostColumns);
    for (TimelineTable::Row& row : table.rows)
        row.cells.resize((table.iterations - 1) / table.iterationsPerColumn + 1);
    for (const Timeline::Entry& entry : entries) {
        const auto count = [&](TimelineTable::Cell& cell) {
            ++cell.steps;
            cell.marked += entry.isMarked != 0 ? 1 : 0;
        };
        count(table.total);
        if (const auto place = places.find(names[entry.label]); place != places.end()) {
            count(table.rows[place->second].total);
            count(table.rows[place->second].cells[entry.iteration / table.iterationsPerColumn]);
        }
    }
    return table;
}

std::string summarizeTimeline(const TimelineTable& table, bool isOfNonFinite, bool isCut) {
    return fmt::format(
        "{} of {}{} steps {}{}", table.total.marked, isCut ? "the first " : "", table.total.steps,
        isOfNonFinite ? "hold NaN or inf" : "differ",
        table.iterations > 1 ? fmt::format("; iterations 0 to {} go from left to right", table.iterations - 1) : "");
}

} // namespace sleuth

#include "core/present/exports/timeline_json.h"

#include "core/present/words/timeline_rows.h"

namespace sleuth {

Json timelineJson(const Timeline& timeline) {
    constexpr std::uint64_t mostColumns = 200;
    constexpr std::array phases{"forward", "backward", "optimizer"};
    const TimelineTable table = tabulate(timeline, mostColumns);
    Json rows = Json::array();
    for (const TimelineTable::Row& row : table.rows) {
        const StepLabel& first = row.first;
        Json columns = Json::array();
        for (const TimelineTable::Cell& cell : row.cells)
            columns.push_back({cell.marked, cell.steps});
        rows.push_back({{"name", row.name},
                        {"steps", row.total.steps},
                        {"marked", row.total.marked},
                        {"first",
                         {{"name", first.name},
                          {"file", textOrNull(first.at.file)},
                          {"line", first.at.known() ? Json(first.at.line) : Json()},
                          {"module", textOrNull(first.module)},
                          {"phase", phases.at(static_cast<std::size_t>(first.phase))},
                          {"iteration", row.firstIteration},
                          {"process", textOrNull(first.process)}}},
                        {"columns", columns}});
    }
    return {{"steps", table.total.steps},
            {"marked", table.total.marked},
            {"cut", timeline.isCut},
            {"iterations", table.iterations},
            {"iterations_per_column", table.iterationsPerColumn},
            {"rows", rows}};
}

} // namespace sleuth

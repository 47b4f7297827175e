#include "core/present/terminal/versions_report.h"

#include "core/present/exports/json.h"
#include "core/present/exports/json_parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace sleuth {
namespace {

std::string padding(const std::string& text, std::size_t width) {
    return std::string(width + 2 - text.size(), ' ');
}

Json toJson(const VersionParting& parting) {
    Json object{{"columns", {parting.older, parting.newer}},
                {"captures", parting.captures},
                {"kind", nameOf(parting.kind)},
                {"explanation", parting.explanation}};
    if (const auto& step = parting.step) {
        constexpr std::array phases{"forward", "backward", "optimizer"};
        object["step"] = {{"file", step->at.file},        {"line", step->at.line},
                          {"source", step->source},       {"op", step->op},
                          {"module", step->module},       {"phase", phases.at(static_cast<std::size_t>(step->phase))},
                          {"iteration", step->iteration}, {"inputs", step->hasEqualInputs ? "equal" : "rounding"}};
    }
    return object;
}

Json toJson(const VersionTable::Row& row) {
    Json object{{"scenario", row.scenario},
                {"summary", row.summary},
                {"cells", Json::array()},
                {"changes", Json::array()},
                {"partings", Json::array()}};
    for (const VersionTable::Cell& cell : row.cells) {
        Json causes = Json::array();
        for (const Cause cause : cell.causes)
            causes.push_back(wordsFor(cause).name);
        object["cells"].push_back({{"state", nameOf(cell.standing)}, {"causes", causes}, {"case", cell.caseIndex}});
    }
    for (const auto& [from, to] : row.changes)
        object["changes"].push_back({from, to});
    return object;
}

} // namespace

std::string versionsText(const VersionTable& table, std::span<const Case> cases,
                         std::span<const VersionParting> partings, const Style& style) {
    std::size_t nameWidth = 0;
    std::vector<std::size_t> widths;
    for (const VersionTable::Column& column : table.columns)
        widths.push_back(column.label.size());
    for (const VersionTable::Row& row : table.rows) {
        nameWidth = std::max(nameWidth, row.scenario.size());
        for (std::size_t column = 0; column < widths.size(); ++column)
            widths[column] = std::max(widths[column], describe(row.cells[column]).size());
    }
    const auto after = [&](const std::string& text, std::size_t column) {
        return column + 1 < widths.size() ? padding(text, widths[column]) : "\n";
    };

    std::string text = padding("", nameWidth);
    for (std::size_t column = 0; column < widths.size(); ++column)
        text += style.strong(table.columns[column].label) + after(table.columns[column].label, column);
    std::string obstacles;
    std::string summaries;
    for (const VersionTable::Row& row : table.rows) {
        text += style.strong(row.scenario) + padding(row.scenario, nameWidth);
        for (std::size_t column = 0; column < widths.size(); ++column) {
            const VersionTable::Cell& cell = row.cells[column];
            const Verdict tone = cell.standing == Standing::Affected ? Verdict::Diverges
                                 : cell.standing == Standing::Clean  ? Verdict::Stable
                                                                     : Verdict::Inconclusive;
            text += style.verdict(tone, describe(cell)) + after(describe(cell), column);
            if (tone == Verdict::Inconclusive)
                obstacles += style.faint(fmt::format("`{}` on {}: {}", row.scenario, table.columns[column].label,
                                                     sentenceOf(cases[cell.caseIndex].reason))) +
                             "\n";
        }
        summaries += style.plain(row.summary) + "\n";
        for (const VersionParting& parting : partings) {
            if (&table.rows[parting.row] != &row)
                continue;
            summaries += style.plain(parting.explanation) + "\n";
            if (const auto& step = parting.step)
                summaries += "  " + style.strong(describe(step->at)) + "  " + style.plain(step->source) + "\n";
        }
    }
    return text + "\n" + obstacles + summaries;
}

std::string jsonReport(std::span<const Case> cases, const std::vector<std::string>& interpreters,
                       std::span<const VersionParting> partings) {
    if (interpreters.size() < 2)
        return cases.size() == 1 ? jsonReport(cases.front()) : jsonReport(cases);
    const VersionTable table = tabulateVersions(cases, interpreters);
    const auto changing = std::ranges::find_if(table.rows, [](const auto& row) { return !row.changes.empty(); });
    Json report{{"format", 1},
                {"verdict", nameOf(summarize(cases).verdict)},
                {"reason", (changing == table.rows.end() ? table.rows.front() : *changing).summary}};
    for (const VersionTable::Column& column : table.columns)
        report["versions"]["columns"].push_back({{"python", column.interpreter}, {"label", column.label}});
    for (const VersionTable::Row& row : table.rows)
        report["versions"]["rows"].push_back(toJson(row));
    for (const VersionParting& parting : partings)
        report["versions"]["rows"][parting.row]["partings"].push_back(toJson(parting));
    for (const Case& found : cases)
        report["cases"].push_back(caseJson(found));
    return jsonText(report);
}

} // namespace sleuth

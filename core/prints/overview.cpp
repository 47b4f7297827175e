#include "core/prints/overview.h"

#include "core/base/files.h"
#include "core/base/installation.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace sleuth {
namespace {

std::size_t placeOf(std::vector<std::string>& names, const std::string& name) {
    const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (place == names.size())
        names.push_back(name);
    return place;
}

} // namespace

Overview overviewOf(std::span<const PrintSheet> sheets) {
    constexpr std::string_view separator = " / ";
    Overview overview;
    for (std::size_t sheet = 0; sheet < sheets.size(); ++sheet) {
        const std::string& name = sheets[sheet].subject.report->capture.name;
        const std::size_t cut = name.rfind(separator);
        const std::string column = cut == std::string::npos ? "" : name.substr(cut + separator.size());
        overview.cells[{placeOf(overview.rows, name.substr(0, cut)), placeOf(overview.columns, column)}] = sheet;
    }
    return overview;
}

char glyphOf(const JudgedPrint& judged) {
    if (!judged.print.error.empty())
        return judged.print.printerMissing ? '-' : 'x';
    if (!judged.losses.unreadable.empty())
        return '?';
    return glyphOf(std::max(judged.losses.worst(), judged.losses.indicesLost > 0 ? Loss::Hidden : Loss::Exact));
}

std::string summaryOf(const JudgedPrint& judged) {
    return judged.print.error.empty() ? judged.losses.summary() : judged.print.error;
}

bool isAboutPrints(const Scenario& scenario) {
    if (!scenario.isBuiltIn())
        return false;
    const auto index = nlohmann::json::parse(readFile(dataFolder() / "scenarios/index.json"), nullptr, false);
    return index.is_array() && std::any_of(index.begin(), index.end(), [&](const nlohmann::json& entry) {
               return entry.at("name") == scenario.name && entry.value("prints", false);
           });
}

} // namespace sleuth

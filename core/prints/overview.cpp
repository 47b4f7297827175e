#include "core/prints/overview.h"

#include "core/base/files.h"
#include "core/base/installation.h"

#include <fmt/format.h>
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

struct PrinterHabit {
    /// Without one, the printer fails.
    std::optional<Loss> loss;
    std::string_view ofOne;
    std::string_view ofSeveral;
    std::string_view object;
};

constexpr std::array<PrinterHabit, 6> printerHabits{{
    {Loss::Wrong, "shows", "show", "wrong numbers"},
    {Loss::ImaginaryDropped, "drops", "drop", "imaginary parts"},
    {Loss::ShownAsZero, "shows", "show", "small numbers as zero"},
    {Loss::IntegerDigits, "loses", "lose", "digits of integers"},
    {Loss::Hidden, "leaves", "leave", "elements out"},
    {std::nullopt, "fails", "fail", "with an error"},
}};

bool hasHabit(const JudgedPrint& column, const PrinterHabit& habit) {
    return habit.loss ? column.losses.count(*habit.loss) > 0 : column.print.printerFailed;
}

std::string sentenceOnHabit(const PrinterHabit& habit, std::vector<std::string> printers,
                            const std::vector<std::string>& captures) {
    const std::string last = printers.back();
    printers.pop_back();
    return fmt::format("{}{}{} {} {} in {}`{}`.", fmt::join(printers, ", "), printers.empty() ? "" : " and ", last,
                       printers.empty() ? habit.ofOne : habit.ofSeveral, habit.object,
                       captures.size() == 1 ? "" : fmt::format("{} captures, such as ", captures.size()), captures[0]);
}

} // namespace

std::vector<std::string> printerNamesOf(const PrintSheet& sheet) {
    std::vector<std::string> names;
    for (const JudgedPrint& column : sheet.columns) {
        const auto isNamesake = [&](const JudgedPrint& other) { return other.print.printer == column.print.printer; };
        names.push_back(std::ranges::count_if(sheet.columns, isNamesake) > 1 ? headingOf(column.print)
                                                                             : column.print.printer);
    }
    return names;
}

std::vector<std::string> newsOf(std::span<const PrintSheet> sheets) {
    std::vector<std::string> news;
    for (const PrinterHabit& habit : printerHabits) {
        std::vector<std::string> printers;
        std::map<std::size_t, std::vector<std::string>> capturesByPrinter;
        for (const PrintSheet& sheet : sheets) {
            const std::vector<std::string> names = printerNamesOf(sheet);
            for (std::size_t column = 0; column < names.size(); ++column)
                if (hasHabit(sheet.columns[column], habit))
                    capturesByPrinter[placeOf(printers, names[column])].push_back(sheet.subject.report->capture.name);
        }
        // Printers that do it to the same captures share a sentence.
        std::map<std::vector<std::string>, std::vector<std::string>> printersByCaptures;
        for (const auto& [printer, captures] : capturesByPrinter)
            printersByCaptures[captures].push_back(printers[printer]);
        for (const auto& [captures, alike] : printersByCaptures)
            news.push_back(sentenceOnHabit(habit, alike, captures));
    }
    if (news.empty())
        news.emplace_back("No print that could be read back does worse than round its numbers.");
    return news;
}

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

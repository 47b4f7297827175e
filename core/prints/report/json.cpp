#include "core/prints/report/report.h"

#include <nlohmann/json.hpp>

using Json = nlohmann::ordered_json;

namespace sleuth {
namespace {

constexpr std::array formKeys{"torch", "libtorch", "numpy", "numpy-repr", "mxnet", "exact"};

std::string dump(const Json& report) {
    return report.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json orNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json lossesJson(const PrintLosses& losses) {
    Json groups = Json::object();
    for (const auto& [loss, group] : losses.groups) {
        Json elements = Json::array();
        for (const auto [begin, end] : group.elements.ranges())
            elements.push_back({begin, end});
        groups[std::string(keyOf(loss))] = {
            {"count", group.count}, {"elements", elements}, {"example", orNull(group.example)}};
    }
    return groups;
}

Json printJson(const KeptPrint& print) {
    const std::optional<Printer> printer = printerNamed(print.printer);
    return {{"printer", printer ? std::string(keyOf(*printer)) : print.printer},
            {"version", orNull(print.version)},
            {"text", print.error.empty() ? Json(print.text) : Json()},
            {"error", orNull(print.error)},
            {"missing", print.printerMissing}};
}

Json sheetJson(const PrintSheet& sheet) {
    Json prints = Json::array();
    for (const JudgedPrint& column : sheet.columns) {
        Json& print = prints.emplace_back(printJson(column.print));
        const bool judged = column.print.error.empty() && column.losses.unreadable.empty();
        print["unreadable"] = orNull(column.losses.unreadable);
        print["losses"] = judged ? lossesJson(column.losses) : Json();
        print["indices_lost"] = column.losses.indicesLost;
        print["warnings"] = column.warnings;
    }
    return {{"name", sheet.subject.report->capture.name},
            {"run", sheet.subject.run->number},
            {"dtype", sheet.value.dtype().name()},
            {"shape", sheet.value.shape},
            {"layout", sheet.value.layout},
            {"malformed", orNull(sheet.brokenInvariant)},
            {"prints", prints}};
}

Json oldPrintJson(const OldPrint& old) {
    Json today = Json::array();
    for (const TodaysPrint& now : old.today) {
        Json& print = today.emplace_back(printJson(now.print));
        print["changes"] = now.changes.kinds;
        print["passed_over"] = now.changes.passedOver;
    }
    const PrintedTensor& read = old.read;
    return {{"line", read.line},
            {"label", orNull(read.label)},
            {"form", formKeys.at(static_cast<std::size_t>(read.form))},
            {"text", old.text},
            {"dtype", read.value.dtype().name()},
            {"dtype_stated", read.dtypeStated},
            {"shape", read.wholeShape ? Json(*read.wholeShape) : Json()},
            {"layout", read.value.layout},
            {"elided", read.elided()},
            {"imaginary_dropped", read.imaginaryDropped},
            {"malformed", orNull(old.brokenInvariant)},
            {"twin", old.fullerTwin ? Json(*old.fullerTwin) : Json()},
            {"losses", old.fullerTwin ? lossesJson(old.losses) : Json()},
            {"not_rebuilt", orNull(old.notRebuilt)},
            {"changed", old.changed() || old.compared() ? Json(old.changed()) : Json()},
            {"today", today}};
}

} // namespace

std::string sheetsJson(std::span<const PrintSheet> sheets, std::span<const std::string> notes) {
    Json report{{"format", 1}, {"notes", std::vector(notes.begin(), notes.end())}, {"captures", Json::array()}};
    for (const PrintSheet& sheet : sheets)
        report["captures"].push_back(sheetJson(sheet));
    return dump(report);
}

std::string expectJson(std::span<const OldPrint> prints) {
    Json report{{"format", 1}, {"prints", Json::array()}};
    for (const OldPrint& old : prints)
        report["prints"].push_back(oldPrintJson(old));
    return dump(report);
}

} // namespace sleuth

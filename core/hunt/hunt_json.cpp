// The text of hunt.json.

#include "core/hunt/hunt_file.h"

#include "core/formats/bad_file.h"
#include "core/hunt/summary.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace sleuth {
namespace {

using Json = nlohmann::ordered_json;
/// Finds a key without a search through all of them.
using ReadJson = nlohmann::json;

constexpr int format = 1;

Json jsonOf(const CallName& call) {
    return {{"op", call.op},
            {"dtype", call.dtype},
            {"mode", call.mode},
            {"edge", call.edge},
            {"arguments", call.arguments}};
}

Json jsonOf(const Hit& hit) {
    return {{"name", hit.name},         {"kind", hit.label()},  {"origin", hit.origin},
            {"call", jsonOf(hit.call)}, {"effect", hit.effect}, {"script", hit.script}};
}

Json jsonOf(const LeftOut& leftOut) {
    return {{"op", leftOut.op}, {"reason", leftOut.reason}};
}

Json jsonOf(const Cell& cell) {
    Json doubts = Json::array();
    for (const DoubtedCall& doubt : cell.doubts)
        doubts.push_back({{"call", jsonOf(doubt.call)}, {"reason", doubt.reason}});
    return {{"op", cell.op},
            {"dtype", cell.dtype},
            {"state", nameOf(cell.state())},
            {"tested", cell.tested},
            {"refused", cell.refused},
            {"suspects", cell.suspects},
            {"unexamined", cell.unexamined},
            {"seconds", std::round(cell.seconds * 1e3) / 1e3},
            {"hits", cell.hits},
            {"doubts", std::move(doubts)},
            {"problem", cell.problem}};
}

std::string textOf(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A line for each entry, which suits `grep` and `diff`, and keeps thousands of cells short.
template <typename Entry>
std::string listOf(const char* key, const std::vector<Entry>& entries) {
    std::string text = fmt::format(" \"{}\": [", key);
    for (const Entry& entry : entries)
        text.append(&entry == entries.data() ? "\n  " : ",\n  ").append(textOf(jsonOf(entry)));
    return text + "]";
}

std::uint64_t countAt(const ReadJson& json, const char* key, std::uint64_t most = std::uint64_t{1} << 40) {
    const ReadJson& value = json.at(key);
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > most)
        throw BadFile(fmt::format("`{}` is no number from 0 to {}", key, most));
    return value;
}

const ReadJson& listAt(const ReadJson& json, const char* key) {
    if (!json.at(key).is_array())
        throw BadFile(fmt::format("`{}` is no list", key));
    return json.at(key);
}

CallName readCall(const ReadJson& json) {
    return {json.at("op"), json.at("dtype"), json.at("mode"), json.at("edge"), json.at("arguments")};
}

Hit readHit(const ReadJson& json) {
    Hit hit{.origin = json.at("origin"),
            .name = json.at("name"),
            .call = readCall(json.at("call")),
            .effect = json.at("effect"),
            .script = json.at("script")};
    // It becomes a file's name.
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    };
    if (hit.name.empty() || !std::ranges::all_of(hit.name, isPlain))
        throw BadFile(quotedWord(hit.name) + " is no name for a hit");
    const std::string label = json.at("kind");
    if (!hit.setLabel(label))
        throw BadFile(quotedWord(label) + " is no kind of hit");
    return hit;
}

Cell readCell(const ReadJson& json, const std::set<std::string>& hitNames) {
    Cell cell{.op = json.at("op"),
              .dtype = json.at("dtype"),
              .done = json.at("state") != nameOf(Cell::State::Pending),
              .tested = countAt(json, "tested"),
              .refused = countAt(json, "refused"),
              .suspects = countAt(json, "suspects"),
              .unexamined = countAt(json, "unexamined"),
              .seconds = std::clamp(json.at("seconds").get<double>(), 0.0, 1e9),
              .hits = json.at("hits"),
              .problem = json.at("problem")};
    for (const ReadJson& doubt : listAt(json, "doubts"))
        cell.doubts.push_back({readCall(doubt.at("call")), doubt.at("reason")});
    if (json.at("state") != nameOf(cell.state()) || !std::ranges::includes(hitNames, cell.hits))
        throw BadFile(fmt::format("the entry of {} in {} contradicts itself, or the list of hits", quotedWord(cell.op),
                                  quotedWord(cell.dtype)));
    return cell;
}

Shards readShards(const ReadJson& json) {
    Shards shards{{}, static_cast<int>(countAt(json, "count", mostShards))};
    for (const ReadJson& number : listAt(json, "numbers")) {
        if (!number.is_number_unsigned() || number < 1 || number > shards.count)
            throw BadFile("it names a shard that cannot be");
        shards.numbers.insert(number.get<int>());
    }
    if (shards.numbers.empty())
        throw BadFile("it names no shard");
    return shards;
}

Hunt readHunt(const ReadJson& json) {
    if (!json.is_object() || !json.contains("cells") || !json.contains("catalog"))
        throw BadFile("it is JSON, but not that of a hunt");
    if (const std::uint64_t its = countAt(json, "format"); its != format)
        throw BadFile(fmt::format("it has format {}, and this tensorsleuth reads format {}", its, format));
    const ReadJson& settings = json.at("settings");
    Hunt hunt{.settings = {settings.at("ops"), settings.at("skip"), settings.at("dtypes"), settings.at("calls"),
                           settings.at("edges"), static_cast<std::uint32_t>(countAt(settings, "seed", UINT32_MAX))},
              .shards = readShards(json.at("shards")),
              .python = json.at("python"),
              .torchVersion = json.at("torch"),
              .catalog = json.at("catalog")};
    std::set<std::string> hitNames;
    for (const ReadJson& hit : listAt(json, "hits"))
        if (!hitNames.insert(hunt.hits.emplace_back(readHit(hit)).name).second)
            throw BadFile("two hits have the name " + quotedWord(hunt.hits.back().name));
    for (const ReadJson& cell : listAt(json, "cells"))
        hunt.cells.push_back(readCell(cell, hitNames));
    for (const ReadJson& leftOut : listAt(json, "left_out"))
        hunt.leftOut.push_back({leftOut.at("op"), leftOut.at("reason")});
    return hunt;
}

} // namespace

std::string huntJson(const Hunt& hunt) {
    const HuntSummary summary = summarize(hunt);
    const HuntSettings& settings = hunt.settings;
    const Json head{{"format", format},
                    {"verdict", nameOf(summary.verdict)},
                    {"reason", summary.reason},
                    {"complete", summary.cellsDone == hunt.cells.size()},
                    {"tested", summary.tested},
                    {"refused", summary.refused},
                    {"python", hunt.python},
                    {"torch", hunt.torchVersion},
                    {"settings",
                     {{"ops", settings.operators},
                      {"skip", settings.skipped},
                      {"dtypes", settings.dtypes},
                      {"calls", settings.callsFile},
                      {"edges", settings.addsEdgeCases},
                      {"seed", settings.seed}}},
                    {"shards", {{"numbers", hunt.shards.numbers}, {"count", hunt.shards.count}}},
                    {"catalog", hunt.catalog}};
    std::string text = "{\n";
    for (const auto& entry : head.items())
        text += fmt::format(" \"{}\": {},\n", entry.key(), textOf(entry.value()));
    return fmt::format("{}{},\n{},\n{}\n}}\n", text, listOf("hits", hunt.hits), listOf("left_out", hunt.leftOut),
                       listOf("cells", hunt.cells));
}

Hunt parseHunt(std::string_view json) {
    if (json.starts_with("\xFF\xFE") || json.starts_with("\xFE\xFF"))
        throw BadFile("it was saved as UTF-16; save it as UTF-8");
    try {
        return readHunt(ReadJson::parse(json));
    } catch (const ReadJson::parse_error& error) {
        throw BadFile(error.byte > json.size() ? "it is empty, or its JSON is cut off"
                                               : fmt::format("it is no JSON, from byte {} on", error.byte));
    } catch (const ReadJson::exception& error) {
        const std::string_view message = error.what();
        throw BadFile(fmt::format("it is damaged: {}", message.substr(message.find("] ") + 2, 200)));
    }
}

} // namespace sleuth

#include "core/present/exports/html/sources.h"

#include "core/model/groups.h"
#include "core/model/kept_files.h"
#include "core/present/exports/escape.h"
#include "core/present/words/places.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace sleuth {
namespace {

constexpr int mostLinesWhole = 200;
constexpr int linesAround = 6;
constexpr std::size_t longestSourceLine = 400;
constexpr std::size_t mostMarkedGroups = 20;

using PlacesByLine = std::map<int, Place>;

std::map<std::string, PlacesByLine> placesIn(const Case& found) {
    std::map<std::string, PlacesByLine> byFile;
    const std::vector<FindingGroup> groups = groupFindings(found);
    const auto add = [&](const std::vector<Place>& places) {
        for (const Place& place : places)
            if (const auto [entry, isNew] = byFile[place.at.file].emplace(place.at.line, place); place.guilty)
                entry->second = place;
    };
    for (const FindingGroup& group : std::span(groups).first(std::min(groups.size(), mostMarkedGroups)))
        add(placesOf(group.origin.get(), group.captures.empty() ? nullptr : &group.captures[0].report->capture,
                     nullptr));
    add(placesOf(found.nonFiniteOrigin.get(), nullptr, nullptr));
    if (!found.runs.empty())
        add(placesOf(nullptr, nullptr, found.runs.front().get()));
    return byFile;
}

std::string listing(const std::string& name, const std::string& text, const PlacesByLine& places) {
    const bool isLong = std::ranges::count(text, '\n') > mostLinesWhole;
    std::string html = fmt::format("<h4>{}</h4>\n<pre class=\"source\">", escapeMarkup(name));
    std::istringstream lines(text);
    bool skipping = false;
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        const auto near = places.lower_bound(number - linesAround);
        const bool isNear =
            places.empty() ? number <= mostLinesWhole : near != places.end() && near->first <= number + linesAround;
        if (isLong && !isNear) {
            html += std::exchange(skipping, true) ? "" : "<span class=\"faint\">...</span>";
            continue;
        }
        skipping = false;
        if (line.ends_with('\r'))
            line.pop_back();
        const auto place = places.find(number);
        const bool isMarked = place != places.end();
        html += fmt::format(
            "<span data-line=\"{}\"{}>{}{}</span>", number, isMarked && place->second.guilty ? " class=\"guilty\"" : "",
            escapeMarkup(cutText(line, longestSourceLine)),
            isMarked ? "<i>◀ " + escapeMarkup(cutText(place->second.tag, longestSourceLine)) + "</i>" : "");
    }
    return html + "</pre>\n";
}

} // namespace

std::string sourcesHtml(const Case& found) {
    std::map<std::string, PlacesByLine> places = placesIn(found);
    const std::string original = originalPath(found);
    std::string html;
    // The scenario's file is kept under the path as it was given, and again under the one that its runs report.
    if (const auto own = found.sources.find(found.scenario.path);
        own != found.sources.end() && !isNotebook(found.scenario)) {
        places[original].merge(PlacesByLine(places[own->first]));
        html = listing(std::filesystem::path(original).filename(), own->second, places[original]);
    }
    for (const auto& [path, text] : found.sources)
        if (path != original && path != found.scenario.path && places.contains(path))
            html += listing(path, text, places[path]);
    return html;
}

} // namespace sleuth

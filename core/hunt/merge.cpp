#include "core/hunt/merge.h"

#include "core/formats/bad_file.h"
#include "core/hunt/catalog.h"
#include "core/hunt/hunt_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace sleuth {
namespace {

/// In what two hunts differ, or nothing. Paths may differ from machine to machine.
std::string differenceBetween(const Hunt& one, const Hunt& other) {
    if (one.torchVersion != other.torchVersion)
        return fmt::format("they ran on torch {} and {}", one.torchVersion, other.torchVersion);
    if (one.shards.count != other.shards.count)
        return fmt::format("they are split in {} and {} shards", one.shards.count, other.shards.count);
    if (one.settings.seed != other.settings.seed)
        return fmt::format("they have the seeds {} and {}", one.settings.seed, other.settings.seed);
    if (one.settings.addsEdgeCases != other.settings.addsEdgeCases)
        return "only one of them has edge cases";
    return one.catalog == other.catalog ? "" : "they have other operators, dtypes or calls";
}

void absorb(Hunt& merged, Hunt part) {
    std::map<std::string, std::string> renamed;
    for (const Hit& hit : part.hits)
        renamed[hit.name] = addHit(merged, hit);
    for (Cell& cell : part.cells) {
        for (const std::string& name : std::exchange(cell.hits, {}))
            cell.hits.insert(renamed.at(name));
        merged.cells.push_back(std::move(cell));
    }
}

} // namespace

Hunt mergeHunts(const std::vector<std::string>& paths) {
    std::vector<Hunt> parts;
    std::map<int, std::string> pathOfShard;
    for (const std::string& path : paths) {
        Hunt part = loadHunt(path);
        if (std::ranges::count(parts, part) > 0)
            continue;
        if (const std::string difference = parts.empty() ? "" : differenceBetween(parts.front(), part);
            !difference.empty())
            throw BadFile(fmt::format("{} and {} are no shards of one hunt: {}", paths.front(), path, difference));
        for (const int number : part.shards.numbers)
            if (!pathOfShard.emplace(number, path).second)
                throw BadFile(fmt::format("both {} and {} hold shard {} of {}; name only one of them",
                                          pathOfShard[number], path, number, part.shards.count));
        parts.push_back(std::move(part));
    }
    // So that the order of the files does not choose the scripts.
    std::ranges::sort(parts, {}, [](const Hunt& part) { return *part.shards.numbers.begin(); });
    Hunt merged = std::move(parts.at(0));
    for (std::size_t index = 1; index < parts.size(); ++index) {
        merged.shards.numbers.merge(parts[index].shards.numbers);
        absorb(merged, std::move(parts[index]));
    }
    // Alone it would read as a shard that is complete.
    if (merged.shards.numbers.size() == 1 && !merged.shards.areAll())
        throw BadFile(fmt::format("there is nothing to merge: {} holds shard {} of {}, and the others are missing",
                                  paths.front(), *merged.shards.numbers.begin(), merged.shards.count));
    sortCells(merged.cells);
    return merged;
}

} // namespace sleuth

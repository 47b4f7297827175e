#include "core/launch/worker_captures.h"

#include "core/guest/capture/limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

/// The captures of one name from the workers of one rank, or of none.
struct Series {
    std::int64_t count = 0;
    std::set<Lineage> processes;
    std::int64_t kept = 0;
    /// Of those past the limit: the first, and a sum of hashes, which their order does not change.
    std::optional<Capture> rest;
    std::uint64_t sum = 0;

    /// Which of several workers gets the first thousand tasks is up to chance, so then none of them is kept.
    [[nodiscard]] bool hasRoom() const {
        return count <= capture::limits.capturesOfAName ||
               (processes.size() == 1 && kept < capture::limits.capturesOfAName);
    }
};

} // namespace

void addWorkersCaptures(std::map<Lineage, WorkerRecord>&& workers, Run& run) {
    if (workers.empty())
        return;
    std::map<std::pair<std::string, std::optional<int>>, Series> allSeries;
    for (const auto& [lineage, worker] : workers) {
        for (const Capture& each : worker.captures) {
            Series& series = allSeries[{std::string(nameWithoutTurn(each.name)), each.rank}];
            ++series.count;
            series.processes.insert(lineage);
        }
    }

    std::unordered_map<std::string, int> uses;
    for (const Capture& each : run.captures)
        ++uses[std::string(nameWithoutTurn(each.name))];
    const auto append = [&](Capture each, const std::string& stem) {
        const int use = ++uses[stem];
        each.name = use == 1 ? stem : fmt::format("{}#{}", stem, use);
        each.title += ", " + processOf(each);
        each.storage = 0; // It means nothing outside its process.
        run.add(std::move(each));
    };

    int number = 0;
    for (auto& [lineage, worker] : workers) {
        std::ranges::move(worker.omissions, std::back_inserter(run.omissions));
        number += worker.captures.empty() ? 0 : 1;
        for (std::size_t index = 0; index < worker.captures.size(); ++index) {
            Capture& each = worker.captures[index];
            const std::string stem(nameWithoutTurn(each.name));
            each.worker = number;
            Series& series = allSeries[{stem, each.rank}];
            if (series.hasRoom()) {
                ++series.kept;
                append(std::move(each), stem);
                continue;
            }
            if (each.expected)
                run.omissions.push_back(
                    {"the expected answer of " + stem, Role::Probed, "it is past the limit of captures"});
            series.sum += worker.hashes.at(index);
            if (!series.rest)
                series.rest = {.role = each.role, .at = each.at, .worker = number, .rank = each.rank};
        }
    }

    for (auto& [key, series] : allSeries) {
        if (!series.rest)
            continue;
        const auto bytes = std::as_bytes(std::span(&series.sum, 1));
        series.rest->value.values = {DType("digest", bytes.size()), {}, Blob({bytes.begin(), bytes.end()})};
        series.rest->title = key.first + " (the rest)";
        append(*series.rest, series.rest->title);
    }
}

} // namespace sleuth

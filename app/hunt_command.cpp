#include "app/hunt_command.h"

#include "app/progress_line.h"
#include "core/base/output_file.h"
#include "core/hunt/hunt_file.h"
#include "core/hunt/hunt_folder.h"
#include "core/hunt/merge.h"
#include "core/hunt/summary.h"
#include "core/hunt/terminal.h"
#include "core/launch/torch_environment.h"
#include "core/present/terminal/exit_status.h"

#include <fmt/core.h>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

std::string progressText(const HuntProgress& progress) {
    if (!progress.hunt)
        return progress.stage;
    const HuntSummary summary = summarize(*progress.hunt);
    return fmt::format("{} of {} pairs, {}, {}{}", summary.cellsDone, progress.hunt->cells.size(),
                       describeCount(summary.tested, "call"), describeCount(progress.hunt->hits.size(), "hit"),
                       progress.secondsLeft ? ", " + describeDuration(*progress.secondsLeft) + " left" : "");
}

HuntResult huntWithProgress(const HuntOptions& options, const std::stop_token& stop) {
    if (options.quiet)
        return runHunt(options.request, {}, stop);
    ProgressLine line;
    const Style style = Style::forDescriptor(STDERR_FILENO);
    return runHunt(
        options.request,
        {.progress = [&](const HuntProgress& progress) { line.show(progressText(progress)); },
         .newHit =
             [&](const Hit& hit) { line.say(style.plain(fmt::format("{}: {}", hit.label(), describe(hit.call)))); }},
        stop);
}

HuntResult merge(const HuntOptions& options) {
    Hunt merged = mergeHunts(options.shardsToMerge);
    const HuntFolder folder = HuntFolder::forNewHunt(options.request.folder, options.request.parentFolder);
    saveHunt(merged, folder.path());
    return {std::move(merged), folder.path()};
}

void checkJsonPath(const HuntOptions& options) {
    if (options.jsonPath.empty() || options.jsonPath == "-")
        return;
    const fs::path path = fs::absolute(options.jsonPath).lexically_normal();
    const fs::path& folder = options.request.folder;
    const bool isInFolderToCome =
        !folder.empty() && !fs::exists(folder) && fs::absolute(folder / path.filename()).lexically_normal() == path;
    if (!isInFolderToCome)
        checkWritable(options.jsonPath, options.request.settings.callsFile);
    std::error_code ignored;
    for (const fs::path shard : options.shardsToMerge)
        if (fs::equivalent(path, shard, ignored) || fs::equivalent(path, shard / huntFileName, ignored))
            throw std::runtime_error(fmt::format("cannot write {}: it is one of the shards", options.jsonPath));
}

} // namespace

int huntOperators(HuntOptions options, const std::stop_token& stop) {
    checkJsonPath(options);
    if (!options.torchVersion.empty())
        options.request.python = provideTorch(
            options.torchVersion, [](const std::string& news) { std::fprintf(stderr, "%s\n", news.c_str()); }, stop);
    const Style style = Style::forDescriptor(STDOUT_FILENO);
    if (options.onlyLists) {
        std::fputs(huntListing(planHunt(options.request, stop), style).c_str(), stdout);
        return 0;
    }
    const auto [hunt, folder] = options.shardsToMerge.empty() ? huntWithProgress(options, stop) : merge(options);
    std::fputs((options.jsonPath == "-" ? huntJson(hunt) : huntReport(hunt, folder, style)).c_str(), stdout);
    if (!options.jsonPath.empty() && options.jsonPath != "-")
        replaceFile(options.jsonPath, huntJson(hunt));
    const HuntVerdict verdict = summarize(hunt).verdict;
    return verdict == HuntVerdict::Inconclusive ? inconclusiveStatus : verdict == HuntVerdict::Found ? 1 : 0;
}

} // namespace sleuth

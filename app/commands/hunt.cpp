#include "app/commands/command.h"
#include "app/commands/shared_options.h"
#include "app/hunt_command.h"
#include "app/interrupt.h"

#include <CLI/CLI.hpp>

namespace sleuth {
namespace {

/// The options that say which calls are made. A hunt that goes on, or is merged, has its own.
std::vector<CLI::Option*> declareSettings(CLI::App& hunt, HuntRequest& request) {
    HuntSettings& settings = request.settings;
    return {
        addRepeatable(hunt, "--ops", settings.operators, "Only these operators, such as 'linalg.*,add'", "GLOB")
            ->delimiter(','),
        addRepeatable(hunt, "--skip", settings.skipped, "Not these operators", "GLOB")->delimiter(','),
        addRepeatable(hunt, "--dtypes", settings.dtypes, "Only these dtypes, such as float32,int64", "A,B")
            ->delimiter(','),
        hunt.add_option("--calls", settings.callsFile, "Your own operators, in place of torch's samples")
            ->option_text("FILE"),
        hunt.add_flag_callback(
                "--no-edges", [&settings] { settings.addsEdgeCases = false; }, "Only the samples, without edge cases")
            ->option_text(" "),
        hunt.add_option("--seed", settings.seed, "Draws the samples' values and the edge cases (0)")
            ->check(CLI::Range(0, INT32_MAX))
            ->option_text("S"),
        hunt.add_option_function<std::string>(
                "--shard", [&request](const std::string& text) { request.shards = parseShard(text); },
                "Only part I of N, counted from 1")
            ->option_text("I/N"),
    };
}

std::vector<CLI::Option*> declareResources(CLI::App& hunt, HuntOptions& options) {
    HuntRequest& request = options.request;
    CLI::Option* python =
        hunt.add_option("--python", request.python, "The interpreter, or its environment's folder")->option_text("EXE");
    return {
        python,
        hunt.add_option("--torch", options.torchVersion, "Like --python, with this torch from conda-forge")
            ->option_text("2.6")
            ->excludes(python),
        hunt.add_option_function<std::string>(
                "--budget", [&request](const std::string& text) { request.budgetSeconds = parseDuration(text); },
                "Begin nothing new after this long, such as 90s, 20m or 2h")
            ->option_text("TIME"),
        hunt.add_option("--timeout", request.timeoutSeconds, "Seconds of CPU time that one call may take (10)")
            ->check(CLI::Range(0.01, 1e6))
            ->option_text("S"),
        hunt.add_option("-j,--jobs", request.jobs, "Calls at once (one a core)")
            ->check(CLI::Range(1, 256))
            ->option_text("N"),
    };
}

Action declareHunt(CLI::App& hunt) {
    const auto options = std::make_shared<HuntOptions>();
    HuntRequest& request = options->request;
    const std::vector<CLI::Option*> settings = declareSettings(hunt, request);
    const std::vector<CLI::Option*> resources = declareResources(hunt, *options);
    CLI::Option* output = hunt.add_option_function<std::string>(
                                  "-o,--output", [&request](const std::string& folder) { request.folder = folder; },
                                  "The new folder for the hunt and its scripts (hunt-1, hunt-2 ...)")
                              ->option_text("FOLDER");
    CLI::Option* json =
        hunt.add_option("--json", options->jsonPath, "Also write the result here; - for standard output")
            ->option_text("FILE");
    CLI::Option* resume = hunt.add_option_function<std::string>(
                                  "--resume",
                                  [&request](const std::string& folder) {
                                      request.folder = folder;
                                      request.resumes = true;
                                  },
                                  "Go on with the hunt in this folder")
                              ->option_text("FOLDER")
                              ->excludes(output);
    CLI::Option* merge = hunt.add_option("--merge", options->shardsToMerge, "Join shards: their folders or JSON files")
                             ->option_text("FILE...")
                             ->excludes(resume);
    hunt.add_flag("--list", options->onlyLists, "Only name the operators and their dtypes")
        ->excludes(output, json, resume, merge)
        ->option_text(" ");
    hunt.add_flag("-q,--quiet", options->quiet, "No progress on standard error");
    for (CLI::Option* setting : settings)
        setting->excludes(resume, merge);
    for (CLI::Option* resource : resources)
        resource->excludes(merge);

    hunt.footer("Exit status: 0 nothing found; 1 hits; 2 unfinished, inconclusive, or a usage error.");
    return [options](const std::vector<std::string>& rest) {
        if (!rest.empty())
            throw std::invalid_argument("a hunt takes no arguments after --");
        return huntOperators(*options, stopOnInterrupt());
    };
}

const Subcommand huntSubcommand(45, "hunt", "Look for memory bugs in torch's operators, or in your own", declareHunt);

} // namespace
} // namespace sleuth

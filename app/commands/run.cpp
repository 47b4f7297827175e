#include "app/commands/command.h"
#include "app/commands/shared_options.h"
#include "app/interrupt.h"
#include "app/run_command.h"

#include <CLI/CLI.hpp>

namespace sleuth {
namespace {

void declareRunOptions(CLI::App& run, RunOptions& options) {
    Request& request = options.request;
    run.add_option("scenario", options.scenarios, "Scripts, programs, saved cases, or names from `tensorsleuth list`")
        ->required();
    run.add_flag("-m,--module", request.isModule, "The scenario is a Python module, such as pytest");
    addRepeatable(run, "--python", options.pythons,
                  "The interpreter, or its environment's folder; repeat it to compare", "EXE");
    addRepeatable(run, "--torch", options.torchVersions,
                  "Like --python, with this torch from conda-forge, installed once", "2.6")
        ->delimiter(',');
    run.add_flag("--memcheck", options.memcheck, "Also run under Valgrind, and say which bits are undefined");
    run.add_option("--repeat", request.naturalRuns, "Add N natural runs: nothing pinned, no allocator")
        ->check(CLI::Range(2, 10'000))
        ->option_text("N");
    run.add_option("--seeds", request.seeds, "Look for NaN and inf under N seeds")
        ->check(CLI::Range(1, 10'000))
        ->option_text("N");
    run.add_option_function<std::uint32_t>(
           "--seed",
           [&request](std::uint32_t seed) {
               request.seed = seed;
               request.seeds = std::max(request.seeds, 1U);
           },
           "Start from this seed (0), and look for NaN and inf under it")
        ->check(CLI::Range(0, INT32_MAX))
        ->option_text("S");
    run.add_flag("--cpu-features", request.variesCpuFeatures,
                 "Also hold torch, MKL and oneDNN to lower instruction sets");
    run.add_option("--timeout", request.timeoutSeconds, "Seconds that one run may take (120)")
        ->check(CLI::Range(0.001, 1e7))
        ->option_text("S");
    run.add_option("-j,--jobs", request.jobs, "Runs at once (one a core, up to 8)")
        ->check(CLI::Range(1, 256))
        ->option_text("N");
    run.add_option("--json", options.jsonPath, "Write the result as JSON; - for standard output")->option_text("FILE");
    run.add_option("--save", options.savePath, "Save the case, to open, report or run again")->option_text("F.sleuth");
    addOutputOptions(run, options.outputs, options.omitsNaturalRuns, options.failOn);
    addAnswerOptions(run, options.answerFiles, options.tolerance);
    run.add_flag("!--no-origin", request.findsOrigins, "Do not look for the line behind a memory finding");
    run.add_flag("-q,--quiet", options.quiet, "No progress and no early verdict on standard error");
    run.footer("Arguments after -- go to the scenario.\n"
               "Exit status: 0 stable, or only unseeded or rounding; 1 a fault; 2 inconclusive, or a usage error.");
}

Action declareRun(CLI::App& run) {
    const auto options = std::make_shared<RunOptions>();
    declareRunOptions(run, *options);
    return [options](const std::vector<std::string>& rest) {
        options->request.arguments = rest;
        return runScenarios(*options, stopOnInterrupt());
    };
}

const Subcommand runSubcommand(10, "run", "Run a scenario and say which elements go wrong, and why", declareRun);

} // namespace
} // namespace sleuth

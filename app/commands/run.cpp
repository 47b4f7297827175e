#include "app/commands/command.h"
#include "app/commands/shared_options.h"
#include "app/interrupt.h"
#include "app/run_command.h"

#include <CLI/CLI.hpp>

namespace sleuth {
namespace {

void declareOption(CLI::App& run, const RunOption& option, GivenOptions& given) {
    const auto declare = [&]<typename Value>(Value Request::*) {
        const auto take = [&given, flag = option.flag](Value value) { given[flag] = static_cast<double>(value); };
        if constexpr (std::is_same_v<Value, bool>)
            run.add_flag_callback(
                option.flag, [take] { take(true); }, option.help);
        else
            run.add_option_function<Value>(option.flag, take, option.help)
                ->check(CLI::Range(static_cast<Value>(option.least), static_cast<Value>(option.most)))
                ->option_text(option.placeholder);
    };
    std::visit(declare, option.field);
}

void declareRunOptions(CLI::App& run, RunOptions& options) {
    run.add_option("scenario", options.scenarios, "Scripts, programs, saved cases, or names from `tensorsleuth list`")
        ->required();
    run.add_flag("-m,--module", options.request.isModule, "Run a Python module, such as pytest");
    addRepeatable(run, "--python", options.pythons,
                  "The interpreter, or its environment's folder; repeat it to compare", "EXE");
    addRepeatable(run, "--torch", options.torchVersions,
                  "Like --python, with this torch from conda-forge, installed once", "2.6")
        ->delimiter(',');
    run.add_flag("--memcheck", options.memcheck, "Also run under Valgrind, and say which bits are undefined");
    for (const RunOption& option : runOptions())
        declareOption(run, option, options.given);
    run.add_option("--json", options.jsonPath, "Write the result as JSON; - for standard output")->option_text("FILE");
    run.add_option("--save", options.savePath, "Save the case, to open, report or run again")->option_text("F.sleuth");
    addOutputOptions(run, options.outputs, options.omitsNaturalRuns, options.failOn);
    addAnswerOptions(run, options.answerFiles, options.tolerance);
    run.add_flag("-q,--quiet", options.quiet, "No progress and no early verdict on standard error");
    run.footer("Arguments after -- go to your script.\n"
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

const Subcommand runSubcommand(10, "run", "Run a script and say which elements go wrong, and why", declareRun);

} // namespace
} // namespace sleuth

#include "app/interrupt.h"
#include "app/run_command.h"
#include "core/report/doctor.h"
#include "core/report/exit_status.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

using namespace sleuth;

namespace {

CLI::App* addRunCommand(CLI::App& app, RunOptions& options) {
    CLI::App* run = app.add_subcommand("run", "Run a scenario and say which elements go wrong, and why");
    Request& request = options.request;
    run->add_option("scenario", options.scenarios, "Scripts, programs, or names from `tensorsleuth list`")->required();
    run->add_option("--python", request.python, "The interpreter, or its environment's folder")->option_text("EXE");
    run->add_flag("--memcheck", options.memcheck, "Also run under Valgrind, and say which bits are undefined");
    run->add_option("--repeat", request.naturalRuns, "Add N natural runs: nothing pinned, no allocator")
        ->check(CLI::Range(2, 10'000))
        ->option_text("N");
    run->add_option("--timeout", request.timeoutSeconds, "Seconds that one run may take (120)")
        ->check(CLI::Range(0.001, 1e7))
        ->option_text("S");
    run->add_option("-j,--jobs", request.jobs, "Runs at once (one a core, up to 8)")
        ->check(CLI::Range(1, 256))
        ->option_text("N");
    run->add_option("--json", options.jsonPath, "Write the result as JSON; - for standard output")->option_text("FILE");
    run->add_option("--fail-on", options.failOn,
                    "What makes the exit status 1: causes, rounding, memory, faults (the default), any or none")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("A,B");
    run->add_flag("!--no-origin", request.findsOrigins, "Do not look for the line behind a memory finding");
    run->add_flag("-q,--quiet", options.quiet, "No progress and no early verdict on standard error");
    run->footer("Arguments after -- go to the scenario.\n"
                "Exit status: 0 stable, or only unseeded or rounding; 1 a fault; 2 inconclusive, or a usage error.");
    return run;
}

int listScenarios() {
    const std::vector<Scenario> scenarios = builtInScenarios();
    std::size_t width = 0;
    for (const Scenario& scenario : scenarios)
        width = std::max(width, scenario.name.size());
    for (const Scenario& scenario : scenarios)
        fmt::print("{:<{}}  {}\n", scenario.name, width, scenario.title);
    return 0;
}

int dispatch(int count, char** arguments) {
    CLI::App app("Finds which elements of a tensor sometimes come out wrong, and why.", "tensorsleuth");
    app.set_version_flag("--version", "tensorsleuth " TENSORSLEUTH_VERSION);
    app.require_subcommand(0, 1);
    RunOptions options;
    const CLI::App* run = addRunCommand(app, options);
    const CLI::App* list = app.add_subcommand("list", "List the built-in scenarios");
    CLI::App* doctor = app.add_subcommand("doctor", "Check interpreters, tools and the CPU, and say what to install");
    std::vector<std::string> pythons;
    doctor->add_option("--python", pythons, "Check this interpreter, not those found")->option_text("EXE");

    char** ownEnd = std::find(arguments, arguments + count, std::string_view("--"));
    options.request.arguments.assign(std::min(ownEnd + 1, arguments + count), arguments + count);
    try {
        app.parse(static_cast<int>(ownEnd - arguments), arguments);
    } catch (const CLI::ExtrasError& error) {
        throw std::invalid_argument(error.what() +
                                    std::string(*run ? " (the scenario's own arguments go after --)" : ""));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : inconclusiveStatus;
    }

    if (*run)
        return runScenarios(options, stopOnInterrupt());
    if (*list)
        return listScenarios();
    if (*doctor) {
        const Diagnosis diagnosis = diagnoseMachine(pythons, Style::forDescriptor(STDOUT_FILENO), stopOnInterrupt());
        fmt::print("{}", diagnosis.text);
        return diagnosis.usable ? 0 : inconclusiveStatus;
    }
    fmt::print(stderr, "{}", app.help());
    return inconclusiveStatus;
}

} // namespace

int main(int count, char** arguments) {
    try {
        const int status = dispatch(count, arguments);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
        return status;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "tensorsleuth: %s\n", Style().plain(failure.what()).c_str());
        return inconclusiveStatus;
    }
}

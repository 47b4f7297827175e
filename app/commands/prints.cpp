#include "app/commands/command.h"
#include "app/interrupt.h"
#include "app/prints_command.h"

#include <CLI/CLI.hpp>

namespace sleuth {
namespace {

void declarePrintOptions(CLI::App& prints, PrintOptions& options) {
    const auto add = [&](const char* name, auto& option, const char* help, int least, int most) {
        prints
            .add_option_function<int>(
                name, [&option](int value) { option = value; }, help)
            ->check(CLI::Range(least, most))
            ->option_text("N");
    };
    add("--precision", options.precision, "Digits after the point (torch 4, NumPy up to 8)", 0, 50);
    add("--threshold", options.threshold, "Elide a tensor of more elements (1000)", 0, INT_MAX);
    add("--edge-items", options.edgeItems, "Entries on each side of an ellipsis (3)", 1, 100'000);
    add("--line-width", options.lineWidth, "Characters in a line (80; NumPy 75)", 30, 100'000);
    prints.add_flag_function(
        "--sci-mode,!--no-sci-mode", [&options](std::int64_t count) { options.scientific = count > 0; },
        "Always or never use scientific notation");
}

Action declarePrints(CLI::App& prints) {
    const auto options = std::make_shared<PrintsOptions>();
    prints.add_option("source", options->sources, "A script, a case, a file of tensors, or several files as runs");
    CLI::Option* expect =
        prints
            .add_option("--expect", options->expectPath, "Print the tensors in this text again, and show what changed")
            ->option_text("FILE");
    prints.add_flag("-w,--ignore-white-space", options->ignoresWhiteSpace, "With --expect")->needs(expect);
    prints.add_option("--python", options->pythons, "The interpreter; several give a column each")
        ->allow_extra_args(false)
        ->option_text("EXE");
    prints.add_option("--printer", options->printers, "Of eager, torchscript, cpp, numpy, numpy-repr and exact")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(expect)
        ->option_text("A,B");
    prints.add_option("--capture", options->captures, "A name or a pattern (those with findings, else the results)")
        ->allow_extra_args(false)
        ->excludes(expect)
        ->option_text("NAME");
    prints.add_option("--run", options->run, "The run to show (one in which the finding shows)")
        ->check(CLI::PositiveNumber)
        ->excludes(expect)
        ->option_text("N");
    prints.add_flag("--once", options->runsOnce, "Run the script once, and look for no findings");
    prints.add_option("--timeout", options->timeoutSeconds, "Seconds that one run may take (120)")
        ->check(CLI::Range(0.001, 1e7))
        ->option_text("S");
    declarePrintOptions(prints, options->print);
    prints.add_flag("--all", options->showsAll, "Every print in full, in place of an overview");
    prints.add_option("--json", options->jsonPath, "Write the result as JSON; - for standard output")
        ->option_text("FILE");
    prints.add_flag("-q,--quiet", options->quiet, "No progress on standard error");
    prints.footer("Arguments after -- go to your script.\n"
                  "Exit status: 0; with --expect, 1 if a print changed; 2 if nothing could be shown or compared.");
    return [options](const std::vector<std::string>& rest) {
        options->scenarioArguments = rest;
        return showPrints(*options, stopOnInterrupt());
    };
}

const Subcommand printsSubcommand(50, "prints", "Show a tensor's prints side by side, and what each one hides",
                                  declarePrints);

} // namespace
} // namespace sleuth

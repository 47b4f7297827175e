#include "app/commands/command.h"
#include "app/commands/shared_options.h"
#include "app/diff_command.h"
#include "app/interrupt.h"
#include "app/report_command.h"

namespace sleuth {
namespace {

Action declareReport(CLI::App& report) {
    const auto options = std::make_shared<ReportOptions>();
    report.add_option("case", options->casePath, "A file from `tensorsleuth run --save`")->required();
    addOutputOptions(report, options->outputs, options->exporting.omitsNaturalRuns, options->exporting.failOn);
    report.add_flag("--confirm", options->confirms,
                    "RUN the case's code, to find a way to see the fault without this tool");
    report.footer(
        "Without -o, the report goes to standard output. Exit status: 0, or 2 if a file cannot be read or written.");
    return [options](const std::vector<std::string>&) {
        return reportCase(*options, options->confirms ? stopOnInterrupt() : std::stop_token());
    };
}

Action declareDiff(CLI::App& diff) {
    const auto options = std::make_shared<DiffOptions>();
    diff.add_option("before", options->beforePath, "The case with the fault")->required();
    diff.add_option("after", options->afterPath, "The case after the fix")->required();
    addAnswerOptions(diff, options->answerFiles, options->tolerance);
    diff.add_option("--json", options->jsonPath, "Write the result as JSON; - for standard output")
        ->option_text("FILE");
    diff.footer(
        "Exit status: 0 every fault is cured; 1 one remains, is only silenced or is new; 2 one was not tested.");
    return [options](const std::vector<std::string>&) { return diffCases(*options); };
}

const Subcommand diffSubcommand(35, "diff", "Say what a fix cured, left or only silenced", declareDiff);
const Subcommand reportSubcommand(30, "report", "Show a saved case, or export it for other people and tools",
                                  declareReport);

} // namespace
} // namespace sleuth

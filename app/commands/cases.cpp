#include "app/commands/command.h"
#include "app/commands/shared_options.h"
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

const Subcommand reportSubcommand(30, "report", "Show a saved case, or export it for other people and tools",
                                  declareReport);

} // namespace
} // namespace sleuth

#include "app/run_command.h"

#include "app/progress_line.h"
#include "core/report/exit_status.h"
#include "core/report/json.h"
#include "core/report/output_file.h"
#include "core/report/terminal.h"

#include <unistd.h>

#include <cstdio>
#include <optional>

namespace sleuth {
namespace {

Case investigateWithProgress(const RunOptions& options, const std::stop_token& stop) {
    if (options.quiet)
        return investigate(options.request, {}, stop);
    const Style style = Style::forDescriptor(STDERR_FILENO);
    ProgressLine line;
    return investigate(options.request,
                       {[&](const Progress& progress) { line.update(progress); },
                        [&](const Case& early) { line.say(style.faint("so far: " + early.reason)); }},
                       stop);
}

} // namespace

int runScenario(const RunOptions& options, const std::stop_token& stop) {
    const FailOn failOn(options.failOn);
    const bool jsonToFile = !options.jsonPath.empty() && options.jsonPath != "-";
    if (jsonToFile) // Before the runs, which may take an hour.
        checkWritable(options.jsonPath, options.request.scenario);

    const Case found = investigateWithProgress(options, stop);
    const std::string report =
        options.jsonPath == "-" ? jsonReport(found) : terminalReport(found, Style::forDescriptor(STDOUT_FILENO));
    std::fwrite(report.data(), 1, report.size(), stdout);
    if (jsonToFile)
        replaceFile(options.jsonPath, jsonReport(found));
    return failOn.exitStatus(found);
}

} // namespace sleuth

#include "app/run_command.h"

#include "app/progress_line.h"
#include "core/memcheck/memchecker.h"
#include "core/report/exit_status.h"
#include "core/report/json.h"
#include "core/report/output_file.h"
#include "core/report/terminal.h"
#include "core/run/fork_server.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <optional>

namespace sleuth {
namespace {

Case examine(const Request& request, Memchecker* memchecker, bool quiet, const std::stop_token& stop) {
    const Style style = Style::forDescriptor(STDERR_FILENO);
    std::optional<ProgressLine> line;
    if (!quiet)
        line.emplace();
    const auto show = [&](const Progress& progress) {
        if (line)
            line->update(progress);
    };
    const auto sayEarly = [&](const Case& early) {
        if (line)
            line->say(style.faint("so far: " + early.reason));
    };
    Case found = investigate(request, quiet ? Observer() : Observer{show, sayEarly}, stop);
    if (!memchecker)
        return found;
    if (!found.runs.empty())
        sayEarly(found);
    const int runs = static_cast<int>(found.runs.size());
    memchecker->addTo(
        found,
        [&](const std::string& stage) {
            show({stage, runs});
        },
        stop, request.timeoutSeconds);
    return found;
}

/// Before any run: a word that was meant for the script is the likeliest mistake.
void checkScenarios(const std::vector<std::string>& scenarios) {
    for (const std::string& scenario : std::span(scenarios).subspan(1)) {
        try {
            static_cast<void>(findScenario(scenario));
        } catch (const CannotRun& unknown) {
            throw std::invalid_argument(fmt::format("{} (the scenario's own arguments go after --)", unknown.what()));
        }
    }
}

void print(const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

} // namespace

int runScenarios(const RunOptions& options, const std::stop_token& stop) {
    const FailOn failOn(options.failOn);
    if (options.request.isModule && options.scenarios.size() > 1)
        throw std::invalid_argument("-m takes one module, and the module's own arguments go after --");
    checkScenarios(options.scenarios);
    const bool showsReport = options.jsonPath != "-";
    const bool jsonToFile = showsReport && !options.jsonPath.empty();
    if (jsonToFile) // Before the runs, which may take an hour.
        for (const std::string& scenario : options.scenarios)
            checkWritable(options.jsonPath, scenario);

    const Style style = Style::forDescriptor(STDOUT_FILENO);
    const bool several = options.scenarios.size() > 1;
    Request request = options.request;
    if (several)
        request.warmServers = std::make_shared<WarmServers>();
    Memchecker memchecker;
    std::vector<Case> cases;
    int status = 0;
    for (const std::string& scenario : options.scenarios) {
        request.scenario = scenario;
        const Case& found =
            cases.emplace_back(examine(request, options.memcheck ? &memchecker : nullptr, options.quiet, stop));
        status = std::max(status, failOn.exitStatus(found));
        if (showsReport && several)
            print(style.strong("== " + scenario) + "\n" + terminalReport(found, style) + "\n");
        else if (showsReport)
            print(terminalReport(found, style));
    }

    if (showsReport && several) {
        const Summary summary = summarize(cases);
        print(verdictLine({.verdict = summary.verdict, .reason = summary.reason}, style) + "\n");
    }
    if (!options.jsonPath.empty()) {
        const std::string json = several ? jsonReport(cases) : jsonReport(cases.front());
        jsonToFile ? replaceFile(options.jsonPath, json) : print(json);
    }
    return status;
}

} // namespace sleuth

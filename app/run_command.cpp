#include "app/run_command.h"

#include "app/progress_line.h"
#include "app/report_command.h"
#include "core/casefile/case_file.h"
#include "core/engine/answers/answer_files.h"
#include "core/engine/memcheck/memchecker.h"
#include "core/launch/find_scenario.h"
#include "core/launch/fork_server.h"
#include "core/launch/native/file_kind.h"
#include "core/launch/output.h"
#include "core/launch/torch_environment.h"
#include "core/present/exports/escape.h"
#include "core/present/terminal/terminal.h"
#include "core/present/terminal/versions_report.h"
#include "core/prints/keep.h"
#include "core/replay/plain_recipe.h"
#include "core/replay/rerun.h"
#include "core/replay/trace_versions.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <optional>

namespace sleuth {
namespace {

/// One scenario, or one saved case to run again.
struct Job {
    std::string name;
    Request request;
    bool memcheck = false;
    std::optional<Rerun> rerun;
};

/// What the command line gives wins over what a case has.
Job jobFor(const std::string& name, const RunOptions& options) {
    Job job{name, options.request, options.memcheck};
    job.request.scenario = name;
    if (!options.request.isModule && (isCaseFile(name) || name.ends_with(".sleuth"))) {
        const Case saved = loadCase(name);
        job.request = job.rerun.emplace(saved).request;
        if (!options.request.arguments.empty())
            job.request.arguments = options.request.arguments;
        job.memcheck |= saved.memcheck.has_value();
    }
    applyOptions(options.given, job.request);
    return job;
}

/// Before any run: a word that was meant for the script is the likeliest mistake.
void checkScenarios(const RunOptions& options) {
    if (options.request.isModule && options.scenarios.size() > 1)
        throw std::invalid_argument("-m takes one module, and the module's own arguments go after --");
    for (const std::string& scenario : std::span(options.scenarios).subspan(1)) {
        try {
            static_cast<void>(findScenario(scenario));
        } catch (const CannotRun& unknown) {
            throw std::invalid_argument(fmt::format("{} (your script's own arguments go after --)", unknown.what()));
        }
    }
}

std::vector<std::string> provideInterpreters(const RunOptions& options, const std::vector<Job>& jobs,
                                             const std::stop_token& stop) {
    std::ranges::for_each(options.torchVersions, checkTorchVersion);
    if (options.pythons.size() > 1 || !options.torchVersions.empty())
        for (const Job& job : jobs)
            if (!job.request.isModule && kindOf(findScenario(job.request.scenario)) != FileKind::Python)
                throw std::invalid_argument(
                    fmt::format("`{}` is no Python script, so another interpreter changes nothing", job.name));
    std::vector<std::string> interpreters = options.pythons;
    const auto announce = [](const std::string& sentence) { printNow(Style().plain(sentence) + "\n", stderr); };
    for (const std::string& version : options.torchVersions) {
        try {
            interpreters.push_back(provideTorch(version, announce, stop));
        } catch (const CannotRun& failure) {
            printNow(readableText(failure.details), stderr);
            throw;
        } catch (const Stopped&) {
            throw std::runtime_error(
                fmt::format("stopped while installing torch {}; the next --torch starts it anew", version));
        }
    }
    return interpreters;
}

Case examine(const Job& job, FurtherChecks checks, bool quiet, const std::stop_token& stop) {
    if (quiet)
        return investigate(job.request, {}, stop, checks);
    const Style style = Style::forDescriptor(STDERR_FILENO);
    ProgressLine line;
    return investigate(job.request,
                       {[&](const Progress& progress) { line.update(progress); },
                        [&](const Case& early) { line.say(style.faint("so far: " + sentenceOf(early.reason))); }},
                       stop, checks);
}

std::vector<VersionParting> compareVersions(const VersionTable& table, std::span<const Case> cases, bool quiet,
                                            const std::stop_token& stop) {
    std::optional<ProgressLine> line;
    if (!quiet)
        line.emplace().update({"Comparing the versions' results"});
    return traceVersions(table, cases, stop);
}

Exports exportsFor(const RunOptions& options) {
    Exports exports{.options = {.failOn = options.failOn, .omitsNaturalRuns = options.omitsNaturalRuns}};
    if (!options.savePath.empty())
        exports.targets.push_back({options.savePath, ExportFormat::Case});
    if (!options.jsonPath.empty() && options.jsonPath != "-")
        exports.targets.push_back({options.jsonPath, ExportFormat::Json});
    exports.add(options.outputs);
    exports.check(options.scenarios,
                  options.scenarios.size() *
                      std::max<std::size_t>(1, options.pythons.size() + options.torchVersions.size()));
    return exports;
}

/// What takes further runs, and only some exports show.
void gatherForExports(Case& found, Exports& exports, bool quiet, const std::stop_token& stop) {
    const auto inStage = [&](const char* stage, const auto& work) {
        std::optional<ProgressLine> line;
        if (!quiet)
            line.emplace().update({stage, static_cast<int>(found.runs.size())});
        work();
    };
    const bool showsPrints = exports.has(ExportFormat::Case) || exports.has(ExportFormat::Html);
    if (showsPrints && !found.environment.python.empty())
        inStage("Printing", [&] { keepPrints(found, found.environment.python, stop); });
    if (exports.has(ExportFormat::Markdown))
        inStage("Trying it without tensorsleuth", [&] { exports.options.recipe = findPlainRecipe(found, stop); });
}

} // namespace

int runScenarios(const RunOptions& options, const std::stop_token& stop) {
    const FailOn failOn(options.failOn);
    checkScenarios(options);
    Exports exports = exportsFor(options);
    std::vector<Job> jobs;
    jobs.reserve(options.scenarios.size());
    for (const std::string& scenario : options.scenarios)
        jobs.push_back(jobFor(scenario, options));
    const AnswerFiles answers(options.answerFiles, options.tolerance, stop);
    Memchecker memchecker;
    const std::vector<std::string> interpreters = provideInterpreters(options, jobs, stop);

    const Style style = Style::forDescriptor(STDOUT_FILENO);
    const auto show = [&](const std::string& text) { printNow(options.jsonPath == "-" ? "" : text); };
    const std::size_t width = std::max<std::size_t>(1, interpreters.size());
    std::vector<Case> cases(jobs.size() * width);
    int status = 0;
    for (std::size_t column = 0; column < width; ++column) {
        const auto warmServers = jobs.size() > 1 ? std::make_shared<WarmServers>() : nullptr;
        for (std::size_t row = 0; row < jobs.size(); ++row) {
            Job job = jobs[row];
            job.request.warmServers = warmServers;
            job.request.detailsTimelines = exports.has(ExportFormat::Case) || exports.has(ExportFormat::Html);
            if (!interpreters.empty())
                job.request.python = interpreters[column];
            const FurtherChecks checks{job.rerun && options.answerFiles.empty() ? &job.rerun->answers : &answers,
                                       job.memcheck ? &memchecker : nullptr};
            const Case& found = cases[row * width + column] = examine(job, checks, options.quiet, stop);
            status = std::max(status, failOn.exitStatus(found));
            const std::string heading = "== " + job.name + (width > 1 ? " on " + interpreters[column] : "");
            show(cases.size() > 1 ? style.strong(heading) + "\n" + terminalReport(found, style) + "\n"
                                  : terminalReport(found, style));
        }
    }

    if (width > 1) {
        const VersionTable table = tabulateVersions(cases, interpreters);
        exports.options.partings = compareVersions(table, cases, options.quiet, stop);
        show(versionsText(table, cases, exports.options.partings, style));
    } else if (cases.size() > 1) {
        const Summary summary = summarize(cases);
        show(verdictLine(summary.verdict, summary.reason, style) + "\n");
    }
    if (options.jsonPath == "-")
        printNow(jsonReport(cases, interpreters, exports.options.partings));
    gatherForExports(cases.front(), exports, options.quiet, stop);
    return exports.write(cases, interpreters) ? status : inconclusiveStatus;
}

} // namespace sleuth

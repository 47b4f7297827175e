#include "app/commands/command.h"
#include "app/commands/shared_options.h"
#include "app/interrupt.h"
#include "app/progress_line.h"
#include "app/report_command.h"
#include "core/launch/output.h"
#include "core/present/exports/checked_suite_json.h"
#include "core/present/terminal/exit_status.h"

#include <fmt/core.h>

#include <cctype>
#include <set>

namespace sleuth {
namespace {

struct CheckTestsOptions {
    SuiteRequest suite;
    std::vector<std::string> failOn{"faults"};
    std::string saveFolder;
    bool skipsWorkingFolder = false;
    bool quiet = false;
};

/// A test's name may hold any characters, and any number of them.
std::string unusedCaseName(const std::string& test, std::set<std::string>& used) {
    constexpr std::size_t longest = 120;
    std::string stem;
    for (const char letter : test.substr(0, longest))
        if (const bool isPlain = std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
            isPlain || (!stem.empty() && stem.back() != '-'))
            stem += isPlain ? letter : '-';
    if (stem.ends_with('-'))
        stem.pop_back();
    std::string name = stem;
    for (int number = 2; !used.insert(name).second; ++number)
        name = fmt::format("{}.{}", stem, number);
    return name + ".sleuth";
}

/// One that cannot be saved is told on standard error, and its test still gets its report.
std::map<std::string, std::string> saveCasesOfTests(const CheckedSuite& checked, const std::filesystem::path& folder) {
    std::map<std::string, std::string> savedAs;
    std::set<std::string> used;
    for (const auto& [name, test] : checked.tests) {
        if (!test.found || folder.empty())
            continue;
        std::error_code toldByTheExport;
        std::filesystem::create_directories(folder, toldByTheExport);
        const std::string path = folder / unusedCaseName(name, used);
        if (Exports{.targets = {{path, ExportFormat::Case}}}.write({&*test.found, 1}, {}))
            savedAs[name] = path;
    }
    return savedAs;
}

CheckedSuite checkWithProgress(const SuiteRequest& suite, bool quiet) {
    const std::stop_token stop = stopOnInterrupt();
    if (quiet)
        return checkSuite(suite, {}, stop);
    ProgressLine line;
    return checkSuite(suite, {[&](const Progress& progress) { line.update(progress); }}, stop);
}

int checkTests(const CheckTestsOptions& options, const std::vector<std::string>& arguments) {
    const FailOn failOn(options.failOn);
    SuiteRequest suite = options.suite;
    suite.arguments = arguments;
    suite.searchesWorkingFolder = !options.skipsWorkingFolder;
    suite.fails = [&](Cause cause, bool rounding) {
        return failOn.fails(Finding{.cause = cause, .rounding = rounding});
    };
    suite.examinesAll |= suite.fails(Cause::Rng, false); // The screen keeps the seed.
    try {
        const CheckedSuite checked = checkWithProgress(suite, options.quiet);
        printNow(checkedSuiteJson(checked, suite, saveCasesOfTests(checked, options.saveFolder)));
    } catch (const Stopped&) {
        throw std::runtime_error("stopped before every test was checked");
    }
    return 0;
}

Action declareCheckTests(CLI::App& check) {
    const auto options = std::make_shared<CheckTestsOptions>();
    check.add_option("--python", options->suite.python, "The interpreter, or its environment's folder")
        ->option_text("EXE");
    check.add_flag("--all", options->suite.examinesAll, "Search every test, and not only the suspects");
    check.add_option("--timeout", options->suite.testSeconds, "Seconds that one test may take (120)")
        ->check(CLI::Range(0.001, 1e7))
        ->option_text("S");
    addRepeatable(check, "--fail-on", options->failOn,
                  "What fails: causes, rounding, memory, faults (the default), any or none", "A,B")
        ->delimiter(',');
    check.add_option("--save", options->saveFolder, "Save the case of each test that fails")->option_text("FOLDER");
    check.add_flag("--no-cwd", options->skipsWorkingFolder, "Keep the working directory off Python's search path");
    check.add_flag("-q,--quiet", options->quiet, "No progress on standard error");
    check.footer("Arguments after -- go to pytest. The plugin's JSON goes to standard output.\n"
                 "Exit status: 0, or 2 if it was stopped or for a usage error.");
    return [options](const std::vector<std::string>& rest) { return checkTests(*options, rest); };
}

const Subcommand checkTestsSubcommand(90, "check-tests", "Do the work of `pytest --tensorsleuth`, which calls this",
                                      declareCheckTests);

} // namespace
} // namespace sleuth

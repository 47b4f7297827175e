#include "app/prints_command.h"

#include "app/progress_line.h"
#include "app/report_command.h"
#include "core/base/output_file.h"
#include "core/casefile/case_file.h"
#include "core/compare/compare_files.h"
#include "core/formats/printed/read.h"
#include "core/formats/tensor_file.h"
#include "core/launch/find_scenario.h"
#include "core/launch/prepare.h"
#include "core/present/terminal/exit_status.h"
#include "core/prints/overview.h"
#include "core/prints/report/report.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr std::size_t mostCaptures = 1000;

PrintsView viewFor(const PrintsOptions& options) {
    PrintsView view{.style = Style::forDescriptor(STDOUT_FILENO), .showsAll = options.showsAll};
    const char* columns = std::getenv("COLUMNS");
    if (winsize size{}; ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        view.width = size.ws_col;
    else if (columns && std::atoi(columns) > 0)
        view.width = static_cast<std::size_t>(std::atoi(columns));
    return view;
}

void deliver(const PrintsOptions& options, const std::string& text, const std::function<std::string()>& json) {
    printNow(options.jsonPath == "-" ? json() : text);
    if (!options.jsonPath.empty() && options.jsonPath != "-")
        replaceFile(options.jsonPath, json());
}

PrintPlan planFor(const PrintsOptions& options) {
    PrintPlan plan{.options = options.print};
    for (const std::string& python : options.pythons.empty() ? std::vector<std::string>(1) : options.pythons)
        plan.hosts.push_back(std::make_shared<PrintHost>(python));
    if (!options.printers.empty())
        plan.printers.clear();
    for (const std::string& name : options.printers) {
        const std::optional<Printer> printer = printerNamed(name);
        if (!printer)
            throw std::invalid_argument(fmt::format(
                "there is no printer `{}`; there are eager, torchscript, cpp, numpy, numpy-repr and exact", name));
        plan.printers.push_back(*printer);
    }
    return plan;
}

/// Also of a pipe, so that `/dev/stdin` takes a paste.
std::string readText(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string text;
    for (std::array<char, 1 << 16> buffer{}; file && text.size() <= mostPrintedBytes;)
        text.append(buffer.data(), static_cast<std::size_t>(file.read(buffer.data(), buffer.size()).gcount()));
    if (!file && !file.eof())
        throw BadFile(fmt::format("`{}` cannot be read: {}", path, std::strerror(errno)));
    return text;
}

int compareWithOldPrints(const PrintsOptions& options, const PrintPlan& plan, const std::stop_token& stop) {
    std::vector<OldPrint> prints;
    try {
        prints = printAgain(readText(options.expectPath), plan, options.ignoresWhiteSpace, stop);
    } catch (const UnreadablePrint& unreadable) {
        throw BadFile(fmt::format("`{}`, {}", options.expectPath, unreadable.what()));
    }
    if (prints.empty())
        throw BadFile(fmt::format("`{}` has no tensor print in it", options.expectPath));
    deliver(options, expectText(prints, viewFor(options)), [&] { return expectJson(prints); });
    if (std::ranges::any_of(prints, &OldPrint::changed))
        return failingFindingStatus;
    const bool lacksPrinter =
        std::ranges::any_of(prints, [](const OldPrint& old) { return old.notRebuilt.empty() && !old.compared(); });
    return lacksPrinter || std::ranges::none_of(prints, &OldPrint::compared) ? inconclusiveStatus : 0;
}

using Notes = std::vector<std::string>;

Case caseOfOneRun(Run run, Notes& notes) {
    Case found;
    for (const Capture& capture : run.captures)
        found.captures.push_back({capture});
    for (const Omission& omission : run.omissions)
        notes.push_back(fmt::format("`{}` is left out: {}.", omission.name, omission.reason));
    found.runs = {std::make_shared<const Run>(std::move(run))};
    return found;
}

Case readTensors(const std::string& path, Notes& notes, const std::stop_token& stop) {
    const TensorFile file = readTensorFile(path, stop);
    Run run;
    run.number = 1;
    for (const NamedTensor& tensor : file.tensors)
        if (tensor.hidden.empty())
            run.add({.name = tensor.name, .role = Role::Saved, .value = tensor.value});
        else
            run.omissions.push_back({.name = tensor.name, .reason = "the ellipsis hides some of its numbers"});
    for (const UnreadTensor& unread : file.unread)
        run.omissions.push_back({.name = unread.name, .reason = unread.reason});
    Case found = caseOfOneRun(std::move(run), notes);
    notes.insert(notes.end(), file.notes.begin(), file.notes.end());
    if (std::ranges::any_of(file.tensors, &NamedTensor::printed))
        notes.emplace_back("These were read from prints, so losses are counted from the printed digits.");
    return found;
}

/// Text is taken for prints, and never run, unless it is named or marked as a program.
bool holdsTensors(const std::string& path) {
    std::error_code ignored;
    const std::string extension = fs::path(path).extension();
    constexpr std::array sources{".py", ".pyw", ".ipynb", ".cpp", ".cc", ".cxx", ".c++", ".C"};
    if (!fs::exists(path, ignored) || std::ranges::count(sources, extension) > 0)
        return false;
    std::string beginning(4, '\0');
    if (fs::is_regular_file(path, ignored))
        std::ifstream(path).read(beginning.data(), std::ssize(beginning));
    return !beginning.starts_with("#!") && beginning != "\177ELF";
}

Case runScenario(const PrintsOptions& options, PrintPlan& plan, Notes& notes, const std::stop_token& stop) {
    Scenario scenario = findScenario(options.sources.front());
    scenario.arguments = options.scenarioArguments;
    const std::string python = plan.hosts.front()->python();
    std::optional<ProgressLine> line;
    if (!options.quiet)
        line.emplace();
    const auto show = [&](const Progress& progress) {
        if (line)
            line->update(progress);
    };
    if (!options.runsOnce && !isAboutPrints(scenario)) {
        const Request request{.scenario = scenario.name,
                              .arguments = scenario.arguments,
                              .python = python,
                              .timeoutSeconds = options.timeoutSeconds,
                              .findsOrigins = false};
        Case found = investigate(request, {show}, stop);
        if (python.empty())
            plan.hosts.front() = std::make_shared<PrintHost>(found.environment.python);
        notes = {fmt::format("The verdict is {}: {}", nameOf(found.verdict), sentenceOf(found.reason))};
        return found;
    }

    // A scenario that imports torch and NumPy is given the same interpreter as the printers, which can start now.
    if (python.empty() && isAboutPrints(scenario))
        plan.hosts.front()->warmUp(stop);
    Environment environment;
    const Preparation preparation{.python = python, .onStage = [&](const std::string& stage) { show({stage}); }};
    Case found = caseOfOneRun(
        prepareScenario(scenario, preparation, environment, stop).runner->run(1, {}, options.timeoutSeconds, stop),
        notes);
    if (python.empty() && !isAboutPrints(scenario))
        plan.hosts.front() = std::make_shared<PrintHost>(environment.python);
    if (const Outcome& outcome = found.runs.front()->outcome; !outcome.finished())
        notes.push_back(fmt::format("The run {}.", describe(outcome)));
    return found;
}

Case loadSource(const PrintsOptions& options, PrintPlan& plan, Notes& notes, const std::stop_token& stop) {
    const std::string& source = options.sources.front();
    if (options.sources.size() > 1) {
        Case found = compareFiles({options.sources.begin(), options.sources.end()}, std::nullopt, stop);
        notes = noteSentences(found);
        return found;
    }
    if (!holdsTensors(source))
        return runScenario(options, plan, notes, stop);
    return isCaseFile(source) ? loadCase(source) : readTensors(source, notes, stop);
}

std::vector<PrintSubject> chooseSubjects(const PrintsOptions& options, const Case& found, Notes& notes) {
    std::vector<const CaptureReport*> reports =
        options.captures.empty() ? capturesThatMatter(found) : decltype(reports)();
    for (const std::string& pattern : options.captures) {
        const std::size_t before = reports.size();
        const bool isName =
            std::ranges::any_of(found.captures, [&](const auto& report) { return report.capture.name == pattern; });
        for (const CaptureReport& report : found.captures)
            if (isName ? report.capture.name == pattern
                       : ::fnmatch(pattern.c_str(), report.capture.name.c_str(), 0) == 0)
                reports.push_back(&report);
        if (reports.size() == before && !found.captures.empty())
            throw std::invalid_argument(
                fmt::format("no capture is named `{}`; --capture '*' shows all {}", pattern, found.captures.size()));
    }
    if (reports.empty())
        throw std::runtime_error(
            fmt::format("`{}` gave no tensor to print. {}", options.sources.front(), fmt::join(notes, " ")));
    if (options.captures.empty() && reports.size() < found.captures.size() && leadingCapture(found))
        notes.emplace_back("Only captures with a finding are shown; --capture '*' shows all.");
    if (reports.size() > mostCaptures) {
        notes.push_back(fmt::format("Only the first {} of {} captures are shown; choose with --capture.", mostCaptures,
                                    reports.size()));
        reports.resize(mostCaptures);
    }

    const auto chosen = std::ranges::find(found.runs, options.run, &Run::number);
    if (options.run != 0 && chosen == found.runs.end())
        throw std::invalid_argument(fmt::format("there is no run {}", options.run));
    std::vector<PrintSubject> subjects;
    for (const CaptureReport* report : reports) {
        PrintSubject subject = subjectOf(found, *report);
        if (options.run != 0)
            subject = {report, *chosen, *chosen == found.runs.front() ? subject.run : found.runs.front()};
        if (subject.valueIn(subject.run))
            subjects.push_back(subject);
        else
            notes.push_back(fmt::format("That run did not capture `{}`.", report->capture.name));
    }
    return subjects;
}

std::vector<PrintSheet> makeSheets(const PrintsOptions& options, const Case& found, const PrintPlan& plan, Notes& notes,
                                   const std::stop_token& stop) {
    const bool takesKept = options.pythons.empty() && options.printers.empty() && options.print == PrintOptions();
    std::vector<PrintSheet> sheets = sheetsOf(chooseSubjects(options, found, notes),
                                              takesKept ? found.prints : std::span<const KeptPrint>(), plan, stop);
    if (const auto kept = std::ranges::count_if(sheets, &PrintSheet::kept); kept > 0)
        notes.push_back(
            fmt::format("Captures whose prints are those saved in the case: {}. --python prints them anew.", kept));
    return sheets;
}

} // namespace

int showPrints(const PrintsOptions& options, const std::stop_token& stop) {
    if (options.sources.empty() == options.expectPath.empty())
        throw std::invalid_argument("name a script, a case or files of tensors; or else a text with --expect");
    if (!options.jsonPath.empty() && options.jsonPath != "-")
        for (const std::string& input : options.sources.empty() ? std::vector{options.expectPath} : options.sources)
            checkWritable(options.jsonPath, input);
    PrintPlan plan = planFor(options);
    // An interpreter that was named and is none is a mistake, and not a missing printer.
    for (std::size_t host = 0; host < options.pythons.size(); ++host)
        plan.hosts[host]->warmUp(stop);
    if (!options.expectPath.empty())
        return compareWithOldPrints(options, plan, stop);

    Notes notes;
    const Case found = loadSource(options, plan, notes, stop);
    const std::vector<PrintSheet> sheets = makeSheets(options, found, plan, notes, stop);
    deliver(options, sheetsText(sheets, notes, viewFor(options)), [&] { return sheetsJson(sheets, notes); });
    return 0;
}

} // namespace sleuth

#include "core/replay/plain_recipe.h"

#include "core/launch/native/compile.h"
#include "core/launch/native/file_kind.h"
#include "core/launch/output.h"
#include "core/launch/workspace.h"
#include "core/replay/cut_out.h"
#include "core/replay/recipes.h"
#include "core/replay/rerun.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr int timesEach = 3;
constexpr std::size_t longestLine = 200;

/// How the run ended, then the lines that it printed.
using Observation = std::vector<std::string>;

Observation observe(const Output& output) {
    Observation lines{"(the run " + describe(output.outcome) + ")"};
    std::istringstream text(output.standardOutput);
    for (std::string line; std::getline(text, line);)
        lines.push_back(line);
    return lines;
}

std::string lineOf(const Observation& lines, std::size_t number) {
    return number < lines.size() ? lines[number] : "(no such line)";
}

/// Each number of a line, to a few digits.
std::string gistOf(const std::string& line) {
    std::string gist;
    for (const char* at = line.data(); at < line.data() + line.size();) {
        double number = 0;
        const char* end = std::from_chars(at, line.data() + line.size(), number).ptr;
        gist += end == at ? "" : fmt::format("{:.3g} ", number);
        at = std::max(end, at + 1);
    }
    return gist;
}

/// A line that one side always shows and the other never does, which timings and noise fail. One huge value changes
/// how all its neighbours are printed, so a line with other numbers goes before one with another spelling.
std::optional<std::size_t> tellingLine(const std::array<std::vector<Observation>, 2>& sides) {
    std::optional<std::size_t> first;
    const std::size_t count = std::max(sides[0].front().size(), sides[1].front().size());
    for (std::size_t number = 0; number < count; ++number) {
        for (const std::size_t steady : {0, 1}) {
            const std::string line = lineOf(sides.at(steady).front(), number);
            const auto showsIt = [&](const Observation& run) { return lineOf(run, number) == line; };
            if (!std::ranges::all_of(sides.at(steady), showsIt) || std::ranges::any_of(sides.at(1 - steady), showsIt))
                continue;
            if (gistOf(line) != gistOf(lineOf(sides.at(1 - steady).front(), number)))
                return number;
            first = first.value_or(number);
        }
    }
    return first;
}

/// The numbers of an array that begins or goes on at line `first`, each with its line.
std::vector<std::pair<std::string, std::size_t>> numbersFrom(const Observation& lines, std::size_t first) {
    std::vector<std::pair<std::string, std::size_t>> numbers;
    for (std::size_t line = first;
         line < lines.size() && (line == first || lines[line].empty() || lines[line].starts_with(' ')); ++line) {
        std::istringstream gist(gistOf(lines[line]));
        for (std::string number; gist >> number;)
            numbers.emplace_back(number, line);
    }
    return numbers;
}

/// Wider numbers make an array wrap sooner, so its first other number may stand further down, and not on one line.
std::array<std::string, 2> linesToQuote(const Observation& one, const Observation& other, std::size_t telling) {
    const auto ours = numbersFrom(one, telling);
    const auto theirs = numbersFrom(other, telling);
    const auto [left, right] =
        std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                      [](const auto& our, const auto& their) { return our.first == their.first; });
    if (left == ours.end() || right == theirs.end())
        return {lineOf(one, telling), lineOf(other, telling)};
    return {one[left->second], other[right->second]};
}

/// The driver guesses that a capture is named after a variable. A wrong guess says nothing about the script.
bool failedInDriver(const Output& output, const PlainRecipe& recipe) {
    const std::string& traceback = output.standardError;
    const std::size_t innermost = traceback.rfind("File \"");
    return recipe.driver && innermost != std::string::npos &&
           traceback.find(recipe.driver->name.string() + "\", line", innermost) != std::string::npos;
}

class PlainRuns {
public:
    PlainRuns(const Case& found, std::vector<KeptFile> files, std::stop_token stop)
        : files_(std::move(files)), request_(Rerun(found).request), stop_(std::move(stop)) {
        request_.arguments.insert(request_.arguments.begin(), found.scenario.variant.begin(),
                                  found.scenario.variant.end());
        writeFiles(files_, workspace_.folder() / "source");
        const Scenario copy{.name = files_[0].name, .path = workspace_.folder() / "source" / files_[0].name};
        isPython_ = kindOf(copy) == FileKind::Python;
        program_ = isPython_ ? request_.python
                             : compileScenario(
                                   copy, [] {}, stop_)
                                   .string();
        if (program_.empty())
            throw CannotRun("the interpreter of the case is not on this machine");
    }

    /// The last words of a recipe that failed.
    [[nodiscard]] const std::string& complaint() const { return complaint_; }

    /// Fills in the command, and what was seen if that shows the fault.
    bool confirm(PlainRecipe& recipe, const FindingGroup& fault) {
        recipe.command = {"./" + files_[0].name.stem().string()};
        if (isPython_)
            recipe.command = {"python", recipe.driver ? recipe.driver->name : files_[0].name};
        recipe.command.insert(recipe.command.end(), request_.arguments.begin(), request_.arguments.end());
        return fault.cause == Cause::Wrong ? confirmWrongValue(recipe, fault.captures.at(0))
                                           : confirmDifference(recipe);
    }

private:
    bool confirmWrongValue(PlainRecipe& recipe, const FindingGroup::InCapture& fault) {
        for (recipe.times = 0; recipe.times < timesEach; ++recipe.times) {
            const Output output = run(recipe, recipe.sides[0]);
            const Observation lines = observe(output);
            const auto line = std::ranges::find_if(lines, [&](const auto& each) { return showsElement(each, fault); });
            if (line == lines.end()) {
                noteFailure(output, recipe);
                return false;
            }
            recipe.sides[0].seen = *line;
        }
        return true;
    }

    void noteFailure(const Output& output, const PlainRecipe& recipe) {
        if (!output.outcome.finished() && !failedInDriver(output, recipe))
            complaint_ = lastLineOf(output.standardError);
    }

    bool confirmDifference(PlainRecipe& recipe) {
        std::array<std::vector<Observation>, 2> seen;
        std::optional<std::size_t> line;
        for (recipe.times = 0; recipe.times < timesEach; ++recipe.times) {
            std::array<Output, 2> outputs;
            for (const std::size_t side : {0, 1}) {
                outputs.at(side) = run(recipe, recipe.sides.at(side));
                seen.at(side).push_back(observe(outputs.at(side)));
            }
            line = tellingLine(seen);
            if (!line) {
                noteFailure(outputs[0], recipe);
                return false;
            }
        }
        const auto quoted = linesToQuote(seen[0].front(), seen[1].front(), line.value_or(0));
        for (const std::size_t side : {0, 1})
            recipe.sides.at(side).seen = excerpt(quoted.at(side), quoted.at(1 - side));
        return true;
    }

    /// Of a long line, the part where it leaves the other.
    static std::string excerpt(const std::string& line, const std::string& other) {
        const auto common = static_cast<std::size_t>(std::ranges::mismatch(line, other).in1 - line.begin());
        const std::size_t start = common < longestLine / 2 ? 0 : common - longestLine / 4;
        return (start > 0 ? "..." : "") + line.substr(start, longestLine) +
               (line.size() > start + longestLine ? "..." : "");
    }

    Output run(const PlainRecipe& recipe, const PlainRecipe::Side& side) {
        const fs::path folder = workspace_.newRunFolder();
        writeFiles(files_, folder / "work");
        if (recipe.driver)
            writeFiles({*recipe.driver}, folder / "work");
        fs::create_directory(folder / "files");
        // All of ours that is loaded is the guard that keeps a dirty run's rubbish out of the user's files.
        Command command{{"env", "-C", folder / "work", "LD_PRELOAD=" + workspace_.preloadList({"files"}),
                         "TENSORSLEUTH_FILES=" + (folder / "files").string(),
                         "TENSORSLEUTH_WORKSPACE=" + workspace_.folder().string()}};
        command.words.insert(command.words.end(), side.variables.begin(), side.variables.end());
        // `env` would take a program with "=" in its path for one more variable.
        command.words.insert(command.words.end(), {"nice", "-n", "0", fs::absolute(program_)});
        command.words.insert(command.words.end(), recipe.command.begin() + 1, recipe.command.end());
        Output output = runCommand(command, request_.timeoutSeconds, stop_);
        std::error_code leftToTheWorkspace;
        fs::remove_all(folder, leftToTheWorkspace);
        return output;
    }

    Workspace workspace_;
    std::vector<KeptFile> files_;
    Request request_;
    std::stop_token stop_;
    bool isPython_ = false;
    std::string program_;
    std::string complaint_;
};

PlainRecipe search(const Case& found, const std::stop_token& stop) {
    const std::vector<FindingGroup> groups = groupFindings(found);
    if (groups.empty() || !isFault(groups.front()))
        return {.whyNot = "no fault was found"};
    const FindingGroup& fault = groups.front();
    const std::vector<KeptFile> files = keptFiles(found);
    const bool isScript = !files.empty() && !found.environment.python.empty();
    std::vector<PlainRecipe> recipes = recipesToTry(found, fault, isScript ? &files.front() : nullptr);
    if (recipes.empty())
        return {.whyNot = fmt::format("no plain setting brings out the cause `{}`", wordsFor(fault.cause).name)};
    if (files.empty())
        return {.whyNot = "the case holds no source file that could be run by itself"};
    if (isNotebook(found.scenario))
        return {.whyNot = "a notebook cannot be run by Python alone"};
    PlainRuns runs(found, files, stop);
    for (PlainRecipe& recipe : recipes)
        if (runs.confirm(recipe, fault))
            return recipe;
    if (!runs.complaint().empty())
        return {.whyNot = fmt::format("alone in an empty folder, it failed with `{}`", runs.complaint())};
    return {.whyNot = "none of the plain runs that were tried showed it each time"};
}

} // namespace

PlainRecipe findPlainRecipe(const Case& found, const std::stop_token& stop) {
    PlainRecipe recipe;
    try {
        recipe = search(found, stop);
    } catch (const Stopped&) {
        return {.whyNot = "the search for one was stopped"};
    } catch (const std::exception& failure) {
        recipe.whyNot = failure.what();
    }
    try {
        recipe.cutOut = cutOutCall(found, stop);
    } catch (const std::exception&) { // The whole script is in the report all the same.
        return recipe;
    }
    return recipe;
}

} // namespace sleuth

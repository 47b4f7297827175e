#include "core/launch/interpreter.h"

#include "core/base/installation.h"
#include "core/base/machine.h"
#include "core/launch/output.h"
#include "core/launch/user_settings.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <fstream>
#include <set>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr double describeTimeoutSeconds = 20;
constexpr const char* systemPython = "/usr/bin/python3";

/// The interpreter of the environment that pip put this program in, or nothing.
std::string ownInterpreter() {
    // ENVIRONMENT/lib/python3.X/site-packages/PACKAGE/_native
    const fs::path packages = installationFolder().parent_path().parent_path();
    if (packages.filename() != "site-packages")
        return "";
    const fs::path library = packages.parent_path();
    const fs::path environment = library.parent_path().parent_path();
    std::error_code ignored;
    if (fs::exists(environment / "pyvenv.cfg", ignored))
        return environment / "bin/python";
    // A user's own packages have no standard library beside them, and belong to no one interpreter.
    return fs::exists(library / "os.py", ignored) ? environment / "bin" / library.filename() : "";
}

/// The environment that this program is installed in, the active one, then the system's.
std::vector<Interpreter> defaultCandidates() {
    std::vector<std::string> active;
    for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"})
        if (!environmentVariable(name).empty())
            active.push_back(environmentVariable(name) + "/bin/python");
    if (const auto onPath = findProgram("python3"); onPath && active.empty() && *onPath != systemPython)
        active.push_back(*onPath);

    std::vector<Interpreter> candidates;
    const fs::path own = ownInterpreter();
    if (!own.empty())
        candidates.push_back({.command = own, .choice = "the environment that tensorsleuth is installed in"});
    for (const std::string& command : active)
        if (own.empty() || fs::path(command).parent_path() != own.parent_path())
            candidates.push_back({.command = command, .choice = "the active environment"});
    candidates.push_back({.command = systemPython, .choice = "the system's"});
    std::erase_if(candidates, [](const Interpreter& found) { return ::access(found.command.c_str(), X_OK) != 0; });
    return candidates;
}

std::string resolveCommand(const std::string& requested) {
    std::error_code ignored;
    if (fs::is_directory(requested, ignored) && fs::exists(requested + "/bin/python", ignored))
        return requested + "/bin/python";
    std::string path = requested.find('/') == std::string::npos ? findProgram(requested).value_or("") : requested;
    if (!fs::exists(path, ignored))
        throw CannotRun(fmt::format("there is no interpreter `{}`", requested));
    if (!fs::is_regular_file(path, ignored) || ::access(path.c_str(), X_OK) != 0)
        throw CannotRun(fmt::format("`{}` is not a Python interpreter: it is no executable file", requested));
    return path;
}

/// Completes `interpreter` with what it says of itself, and returns all that it said.
nlohmann::json askAgent(Interpreter& interpreter, const Scenario* scenario, const std::stop_token& stop) {
    Command command{{interpreter.command, agentPath(), "describe"}};
    if (scenario && scenario->isModule) {
        command.words.insert(command.words.end(), {"module", scenario->name});
        command.words.insert(command.words.end(), scenario->arguments.begin(), scenario->arguments.end());
    } else if (scenario) {
        command.words.insert(command.words.end(), {"file", scenario->path});
    }
    const Output output = runCommand(command, describeTimeoutSeconds, stop);
    const std::string_view text = output.standardOutput;
    const std::size_t start = text.rfind("\n{");
    auto answer = nlohmann::json::parse(text.substr(std::min(start, text.size())), nullptr, false);
    if (!output.outcome.finished() || !answer.is_object() || !answer.contains("executable")) {
        const std::string complaint = lastLineOf(output.standardError);
        throw CannotRun(fmt::format("`{}` is not a Python interpreter that tensorsleuth can use: {}",
                                    interpreter.command,
                                    !complaint.empty()          ? complaint
                                    : output.outcome.finished() ? "it did not run the script that it was given"
                                                                : "it " + describe(output.outcome)));
    }
    interpreter.executable = answer.at("executable");
    interpreter.version = answer.at("version");
    interpreter.libraries = answer.value("libraries", interpreter.libraries);
    return answer;
}

/// Why the script cannot run on the interpreter that gave this answer, or nothing.
std::string obstacle(const nlohmann::json& answer, const Scenario& scenario, const Interpreter& interpreter) {
    if (answer.contains("problem"))
        return answer.at("problem");
    if (answer.contains("syntax_error")) {
        const int line = answer.at("line");
        return fmt::format("`{}` has a syntax error{} for Python {}: {}", answer.value("file", scenario.name),
                           line > 0 ? fmt::format(" at line {}", line) : "", interpreter.version,
                           answer.at("syntax_error").get<std::string>());
    }
    const std::vector<std::string> missing = answer.at("missing");
    return missing.empty() ? "" : fmt::format("{} has no module `{}`", interpreter.command, fmt::join(missing, "`, `"));
}

} // namespace

std::string agentPath() {
    return dataFolder() / "python/agent.py";
}

ScriptHost chooseInterpreter(const Scenario& scenario, const std::string& requested, const std::stop_token& stop) {
    std::vector<Interpreter> candidates = defaultCandidates();
    if (!requested.empty())
        candidates = {{.command = resolveCommand(requested), .choice = "as asked"}};
    if (candidates.empty())
        throw CannotRun(say("no-interpreter"));

    // A script may extend sys.path, so a module that seems missing is left for the run to find or miss.
    std::optional<ScriptHost> lackingLeast;
    std::size_t fewestMissing = SIZE_MAX;
    std::string firstObstacle;
    std::string firstDetails;
    for (Interpreter& candidate : candidates) {
        std::string problem;
        try {
            const nlohmann::json answer = askAgent(candidate, &scenario, stop);
            problem = obstacle(answer, scenario, candidate);
            if (firstObstacle.empty())
                firstDetails = answer.value("details", "");
            if (answer.contains("missing") && answer.at("missing").size() < fewestMissing) {
                fewestMissing = answer.at("missing").size();
                lackingLeast = ScriptHost{candidate, {answer.at("preimports"), answer.at("uses_hashes")}};
                if (!firstObstacle.empty())
                    lackingLeast->interpreter.choice += ", since " + firstObstacle;
            }
        } catch (const CannotRun& unusable) {
            problem = unusable.what();
        }
        if (problem.empty())
            break;
        if (firstObstacle.empty())
            firstObstacle = problem;
    }
    if (!lackingLeast)
        throw CannotRun(firstObstacle, firstDetails);
    return *lackingLeast;
}

Interpreter describeInterpreter(const std::string& command, const std::stop_token& stop) {
    Interpreter interpreter{.command = resolveCommand(command), .choice = "as asked"};
    askAgent(interpreter, nullptr, stop);
    return interpreter;
}

std::vector<Interpreter> findInterpreters(const std::stop_token& stop) {
    std::vector<Interpreter> candidates = defaultCandidates();
    for (const char* folder : {".venv", "venv"})
        candidates.push_back({.command = fs::absolute(folder) / "bin/python", .choice = "a virtual environment here"});
    // conda, mamba and micromamba all list their environments in this file.
    std::ifstream condaEnvironments(environmentVariable("HOME") + "/.conda/environments.txt");
    for (std::string folder; std::getline(condaEnvironments, folder);)
        candidates.push_back({.command = folder + "/bin/python", .choice = "a conda environment"});

    std::vector<Interpreter> found;
    std::set<fs::path> folders;
    for (Interpreter& candidate : candidates) {
        if (::access(candidate.command.c_str(), X_OK) != 0)
            continue;
        try {
            askAgent(candidate, nullptr, stop);
        } catch (const CannotRun&) {
            continue;
        }
        if (folders.insert(fs::weakly_canonical(fs::path(candidate.executable).parent_path())).second)
            found.push_back(std::move(candidate));
    }
    return found;
}

} // namespace sleuth

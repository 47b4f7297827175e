#include "core/launch/prerequisites.h"

#include "core/base/files.h"
#include "core/launch/find_scenario.h"
#include "core/launch/interpreter.h"
#include "core/launch/native/toolchain.h"
#include "core/launch/output.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr double preprocessTimeoutSeconds = 60;

bool interpreterHas(const std::string& library, const Scenario& scenario, const std::stop_token& stop) {
    const std::string command = chooseInterpreter(scenario, "", stop).interpreter.command;
    return describeInterpreter(command, stop).libraries.contains(library);
}

bool compilerFinds(const std::string& header, const Scenario& /*scenario*/, const std::stop_token& stop) {
    Command command{Toolchain(stop).compileCommand()};
    command.words.insert(command.words.end(), {"-E", "-x", "c++", "-include", header, "/dev/null"});
    return runCommand(command, preprocessTimeoutSeconds, stop).outcome.finished();
}

struct Check {
    const char* name;
    const char* remedy;
    /// A scenario needs it if its source holds one of these.
    std::vector<std::string_view> signs;
    bool (*finds)(const std::string&, const Scenario&, const std::stop_token&);
    /// A module, or one of the library's smallest headers.
    const char* wanted;
};

std::vector<Check> checks() {
    return {
        {"torch",
         "`sudo apt install python3-torch`, or name an interpreter that has it with --python",
         {"\nimport torch", "\nfrom torch"},
         interpreterHas,
         "torch"},
        {"a C++ compiler", "`sudo apt install g++`, or name one in CXX", {"\n#include <"}, compilerFinds, "cstddef"},
        {"libtorch",
         "`sudo apt install libtorch-dev`, or name a build of it in CXXFLAGS (-I) and LDFLAGS (-L)",
         {"\n#include <ATen/", "\n#include <torch/"},
         compilerFinds,
         "c10/macros/cmake_macros.h"},
        {"oneDNN",
         "`sudo apt install libdnnl-dev`, or name a build of it in CXXFLAGS (-I) and LDFLAGS (-L)",
         {"\n#include <dnnl", "\n#include <oneapi/dnnl/"},
         compilerFinds,
         "dnnl_version.h"}};
}

} // namespace

std::vector<Prerequisite> checkPrerequisites(const std::stop_token& stop) {
    const std::vector<Scenario> scenarios = builtInScenarios();
    std::vector<Prerequisite> checked;
    for (const Check& check : checks()) {
        Prerequisite prerequisite{check.name, check.remedy};
        const Scenario* example = nullptr;
        for (const Scenario& scenario : scenarios) {
            const std::string source = "\n" + readFile(scenario.path);
            if (std::ranges::any_of(check.signs, [&](auto sign) { return source.find(sign) != std::string::npos; })) {
                prerequisite.scenarios.push_back(scenario.name);
                example = example ? example : &scenario;
            }
        }
        if (!example)
            continue;
        try {
            prerequisite.present = check.finds(check.wanted, *example, stop);
        } catch (const CannotRun&) {
            prerequisite.present = false;
        }
        // Without a compiler there is nobody to ask about its libraries.
        const bool compilerIsMissing = check.wanted == std::string_view("cstddef") && !prerequisite.present;
        checked.push_back(std::move(prerequisite));
        if (compilerIsMissing)
            break;
    }
    return checked;
}

std::string describeLack(const std::vector<Prerequisite>& checked, const std::string& scenario) {
    std::string names;
    for (const Prerequisite& prerequisite : checked)
        if (!prerequisite.present && std::ranges::count(prerequisite.scenarios, scenario) > 0)
            names += (names.empty() ? "" : " and ") + prerequisite.name;
    return names.empty() ? "" : "missing here: " + names;
}

} // namespace sleuth

#include "app/commands/command.h"
#include "app/interrupt.h"
#include "core/launch/find_scenario.h"
#include "core/launch/prerequisites.h"
#include "core/present/terminal/doctor.h"
#include "core/present/terminal/exit_status.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace sleuth {
namespace {

int listScenarios() {
    const std::vector<Scenario> scenarios = builtInScenarios();
    std::size_t width = 0;
    for (const Scenario& scenario : scenarios)
        width = std::max(width, scenario.name.size());
    const std::vector<Prerequisite> checked = checkPrerequisites(stopOnInterrupt());
    for (const Scenario& scenario : scenarios) {
        const std::string lack = describeLack(checked, scenario.name);
        fmt::print("{:<{}}  {}{}\n", scenario.name, width, scenario.title, lack.empty() ? "" : " [" + lack + "]");
    }
    return 0;
}

Action declareList(CLI::App&) {
    return [](const std::vector<std::string>&) { return listScenarios(); };
}

Action declareDoctor(CLI::App& doctor) {
    const auto pythons = std::make_shared<std::vector<std::string>>();
    doctor.add_option("--python", *pythons, "Check this interpreter, not those found")->option_text("EXE");
    return [pythons](const std::vector<std::string>&) {
        const Diagnosis diagnosis = diagnoseMachine(*pythons, Style::forDescriptor(STDOUT_FILENO), stopOnInterrupt());
        fmt::print("{}", diagnosis.text);
        return diagnosis.usable ? 0 : inconclusiveStatus;
    };
}

const Subcommand listSubcommand(80, "list", "List the built-in scenarios", declareList);
const Subcommand doctorSubcommand(90, "doctor", "Check interpreters, tools and the CPU, and say what to install",
                                  declareDoctor);

} // namespace
} // namespace sleuth

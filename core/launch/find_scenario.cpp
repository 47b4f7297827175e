#include "core/launch/find_scenario.h"

#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/model/catalogue.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace fs = std::filesystem;

namespace sleuth {

std::vector<Scenario> builtInScenarios() {
    const fs::path folder = dataFolder() / "scenarios";
    const auto index = nlohmann::json::parse(readFile(folder / "index.json"), nullptr, false);
    std::vector<Scenario> scenarios;
    if (index.is_array())
        for (const auto& entry : index)
            scenarios.push_back({.name = entry.at("name"),
                                 .path = folder / entry.at("file").get<std::string>(),
                                 .title = entry.at("title"),
                                 .link = entry.value("link", ""),
                                 .variant = entry.value("arguments", std::vector<std::string>()),
                                 .notes = entry.value("notes", std::vector<std::string>()),
                                 .needs = entry.value("needs", "")});
    return scenarios;
}

Scenario findScenario(const std::string& pathOrName) {
    std::error_code error;
    const fs::file_status status = fs::status(pathOrName, error);
    if (fs::is_regular_file(status)) {
        if (::access(pathOrName.c_str(), R_OK) != 0)
            throw CannotRun(fmt::format("`{}` cannot be read: {}", pathOrName, std::strerror(errno)));
        return {.name = pathOrName, .path = pathOrName};
    }
    for (Scenario& scenario : builtInScenarios())
        if (scenario.name == pathOrName)
            return std::move(scenario);
    if (fs::is_directory(status))
        throw CannotRun(fmt::format("`{}` is a folder; name a script or a program in it", pathOrName));
    if (fs::exists(status))
        throw CannotRun(fmt::format("`{}` is no regular file, so it cannot be run more than once", pathOrName));
    if (status.type() != fs::file_type::not_found)
        throw CannotRun(fmt::format("`{}` cannot be read: {}", pathOrName, error.message()));
    throw CannotRun(say("no-such-scenario", pathOrName));
}

} // namespace sleuth

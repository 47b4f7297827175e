#include "core/replay/rerun.h"

#include "core/base/files.h"
#include "core/launch/find_scenario.h"
#include "core/launch/prepare.h"
#include "core/launch/workspace.h"
#include "core/model/catalogue.h"
#include "core/model/kept_files.h"
#include "core/model/options.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// Data files and modules that no finding points into were not kept, so today's stand in.
bool linkNeighbours(const fs::path& original, const fs::path& copy) {
    bool linked = false;
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(original, gone)) {
        const fs::path place = copy / entry.path().filename();
        if (fs::is_directory(fs::symlink_status(place, gone))) {
            linked |= linkNeighbours(entry.path(), place);
        } else if (!fs::exists(place, gone)) {
            fs::create_symlink(entry.path(), place, gone);
            linked = true;
        }
    }
    return linked;
}

} // namespace

Rerun::Rerun(const Case& saved) : answers(saved) {
    if (saved.files)
        throw CannotRun("the case compares saved tensors, and has no script to run");
    request.formerName = saved.scenario.name;
    locateScenario(saved);
    request.arguments = saved.scenario.arguments;
    applyOptions(readOptions(saved.options).given, request);
    const std::string& python = saved.environment.python;
    if (!python.empty() && ::access(python.c_str(), X_OK) == 0)
        request.python = python;
    if (const std::string before = describe(saved.environment); !before.empty())
        request.notes.push_back(say("saved-verdict", nameOf(saved.verdict), before));
}

std::unique_ptr<Runner> Rerun::prepare(const std::stop_token& stop) const {
    Scenario scenario =
        request.isModule ? Scenario{.name = request.scenario, .isModule = true} : findScenario(request.scenario);
    scenario.arguments = request.arguments;
    Environment environment;
    return prepareScenario(scenario, {.python = request.python, .warmServers = request.warmServers}, environment, stop)
        .runner;
}

void Rerun::locateScenario(const Case& saved) {
    const std::string& name = saved.scenario.name;
    const std::vector<KeptFile> files = keptFiles(saved);
    request.isModule = saved.scenario.isModule;
    if (saved.scenario.isBuiltIn() || saved.scenario.isModule || files.empty()) {
        request.scenario = saved.scenario.isBuiltIn() || saved.scenario.path.empty() ? name : saved.scenario.path;
        if (files.empty() || readFile(findScenario(request.scenario).path) != files.front().text)
            request.notes.push_back(say("ran-as-today", name));
        return;
    }
    const fs::path original = originalPath(saved);
    if (std::ranges::all_of(files, [&](const KeptFile& file) {
            const fs::path path = original.parent_path() / file.name;
            std::error_code gone;
            return fs::file_size(path, gone) == file.text.size() && readFile(path) == file.text;
        })) {
        request.scenario = original;
        return;
    }
    copy_ = std::make_shared<Workspace>();
    const fs::path folder = copy_->folder() / "kept";
    writeFiles(files, folder);
    request.scenario = folder / files.front().name;
    const fs::path home = fs::absolute(original).parent_path();
    request.notes.push_back(
        say("ran-kept-source", files.size() == 1 ? "`" + name + "`" : "one of its files",
            linkNeighbours(home, folder) ? "; the other files in " + home.string() + " are today's" : ""));
}

} // namespace sleuth

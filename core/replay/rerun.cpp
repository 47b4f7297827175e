#include "core/replay/rerun.h"

#include "core/base/files.h"
#include "core/launch/find_scenario.h"
#include "core/launch/workspace.h"
#include "core/replay/kept_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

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

Rerun::Rerun(const Case& saved) : name_(saved.scenario.name) {
    if (saved.comparesFiles())
        throw CannotRun("the case compares saved tensors, and has no scenario to run");
    locateScenario(saved);
    request.arguments = saved.scenario.arguments;
    applyOptions(saved.options);
    const std::string& python = saved.environment.python;
    if (!python.empty() && ::access(python.c_str(), X_OK) == 0)
        request.python = python;
    if (const std::string before = describe(saved.environment); !before.empty())
        notes_.push_back(fmt::format("The saved case was {}, on {}.", nameOf(saved.verdict), before));

    const RunPtr baseline = saved.runs.empty() ? nullptr : saved.runs.front();
    for (const CaptureReport& report : saved.captures) {
        const Capture& capture = report.capture;
        const Capture* probed = baseline ? baseline->find(capture.name) : nullptr;
        if (capture.expected && !(probed && probed->expected && probed->expected->value == capture.expected->value))
            answers_.push_back(
                {.name = capture.name, .value = capture.expected->value, .tolerance = capture.expected->tolerance});
    }
}

void Rerun::locateScenario(const Case& saved) {
    const std::vector<KeptFile> files = keptFiles(saved);
    request.isModule = saved.scenario.isModule;
    if (saved.scenario.isBuiltIn() || saved.scenario.isModule || files.empty()) {
        request.scenario = saved.scenario.isBuiltIn() || saved.scenario.path.empty() ? name_ : saved.scenario.path;
        if (files.empty() || readFile(findScenario(request.scenario).path) != files.front().text)
            notes_.push_back(fmt::format("`{}` was run as it is today, which may not be as it was.", name_));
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
    notes_.push_back(
        fmt::format("The source that the case kept was run, since {} is gone or has changed{}.",
                    files.size() == 1 ? "`" + name_ + "`" : "one of its files",
                    linkNeighbours(home, folder) ? "; the other files in " + home.string() + " are today's" : ""));
}

/// Only those that bear on the verdict: a case must not get to say where we write.
void Rerun::applyOptions(const std::vector<std::string>& options) {
    for (auto word = options.begin(); word != options.end(); ++word) {
        const std::string& name = *word;
        const auto takes = [&](const char* option, auto& target, double least, double most) {
            if (name != option || word + 1 == options.end())
                return false;
            const std::string& text = *++word;
            double number = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
            if (error != std::errc() || end != text.data() + text.size() || !(number >= least && number <= most))
                throw CannotRun(fmt::format("the case has `{}` for its option {}", text, name));
            target = static_cast<std::remove_reference_t<decltype(target)>>(number);
            return true;
        };
        if ((name == "--expected" || name == "--rtol" || name == "--atol") && word + 1 != options.end())
            answerOptions_.insert(answerOptions_.end(), {name, *++word}); // The answers themselves are in the case.
        else if (name == "--no-origin")
            request.findsOrigins = false;
        else if (name == "--cpu-features")
            request.variesCpuFeatures = true;
        else if (!takes("--timeout", request.timeoutSeconds, 0.001, 1e7) &&
                 !takes("--repeat", request.naturalRuns, 0, 1e4) && !takes("--seed", request.seed, 0, UINT32_MAX) &&
                 !takes("--seeds", request.seeds, 0, UINT32_MAX))
            throw CannotRun(fmt::format("the case was run with `{}`, which this tensorsleuth cannot repeat", name));
    }
}

void Rerun::finish(Case& found) const {
    found.scenario.name = name_;
    if (!found.runs.empty() && std::ranges::count(found.options, "--expected") == 0) {
        judgeAnswers(found, answers_, {});
        found.options.insert(found.options.end(), answerOptions_.begin(), answerOptions_.end());
    }
    found.notes.insert(found.notes.end(), notes_.begin(), notes_.end());
}

std::vector<std::string> commandOf(const Case& found) {
    std::vector<std::string> words{found.comparesFiles() ? "compare" : "run"};
    if (found.comparesFiles()) {
        for (const RunPtr& run : found.runs)
            words.push_back(run->savedAs);
        if (const auto& tolerance = found.tolerance)
            words.insert(words.end(), {"--rtol", fmt::format("{}", tolerance->relative), "--atol",
                                       fmt::format("{}", tolerance->absolute)});
        return words;
    }
    if (found.scenario.isModule)
        words.emplace_back("-m");
    words.push_back(found.scenario.name);
    words.insert(words.end(), found.options.begin(), found.options.end());
    if (found.memcheck)
        words.emplace_back("--memcheck");
    if (!found.scenario.arguments.empty())
        words.emplace_back("--");
    words.insert(words.end(), found.scenario.arguments.begin(), found.scenario.arguments.end());
    return words;
}

} // namespace sleuth

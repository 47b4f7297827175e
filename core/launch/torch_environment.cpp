#include "core/launch/torch_environment.h"

#include "core/base/files.h"
#include "core/base/machine.h"
#include "core/launch/executable_stack.h"
#include "core/launch/output.h"
#include "core/launch/user_settings.h"
#include "core/model/scenario.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

namespace fs = std::filesystem;
using nlohmann::json;

namespace sleuth {
namespace {

constexpr double solveTimeoutSeconds = 1800;
constexpr double installTimeoutSeconds = 6 * 3600;
constexpr double importTimeoutSeconds = 600;

fs::path environmentsFolder() {
    return userCacheFolder() / "torch";
}

class Installer {
public:
    Installer(std::string program, std::string version, fs::path folder, std::stop_token stop)
        : program_(std::move(program)), version_(std::move(version)), folder_(std::move(folder)),
          stop_(std::move(stop)) {}

    /// Chooses the packages, and says what that means as a sentence.
    std::string plan() {
        Output output;
        // MKL's is the build that pytorch.org ships. Old releases, and other CPUs, have none of that name.
        for (const char* build : {"cpu_mkl*", "cpu*"}) {
            packages_ = {fmt::format("pytorch={}.*={}", version_, build),
                         ::strverscmp(version_.c_str(), "2.3") < 0 ? "numpy<2" : "numpy"};
            output = create({"--dry-run", "--json"}, solveTimeoutSeconds);
            const json answer = json::parse(output.standardOutput, nullptr, false);
            if (output.outcome.finished() && answer.is_object() && answer.contains("actions"))
                return describePlan(answer.at("actions"));
        }
        fail(fmt::format("found no CPU build of torch {} on conda-forge that it can install", version_), output);
    }

    void install() const {
        if (const Output output = create({"--quiet"}, installTimeoutSeconds); !output.outcome.finished())
            fail(fmt::format("{} while installing torch {}", describe(output.outcome), version_), output);
        dropExecutableStack(folder_);
        const Output imported =
            runCommand({{folder_ / "bin/python", "-I", "-c", "import torch, numpy"}}, importTimeoutSeconds, stop_);
        if (!imported.outcome.finished())
            fail(fmt::format("installed a torch {} that cannot be imported", version_), imported);
    }

private:
    [[nodiscard]] Output create(const std::vector<std::string>& options, double timeoutSeconds) const {
        Command command{
            {program_, "create", "--yes", "--prefix", folder_, "--override-channels", "--channel", "conda-forge"}};
        command.words.insert(command.words.end(), options.begin(), options.end());
        command.words.insert(command.words.end(), packages_.begin(), packages_.end());
        return runCommand(command, timeoutSeconds, stop_);
    }

    [[nodiscard]] std::string describePlan(const json& actions) const {
        std::string chosen = version_;
        for (const json& package : actions.value("LINK", json::array()))
            if (package.value("name", "") == "pytorch")
                chosen = package.value("version", version_);
        const json downloads = actions.value("FETCH", json::array());
        double bytes = 0;
        for (const json& package : downloads)
            bytes += package.value("size", 0.0);
        return fmt::format("Installing torch {} and NumPy with {} into {}, where they stay for next time. {}", chosen,
                           fs::path(program_).filename().string(), folder_.string(),
                           downloads.empty()
                               ? "Every package is in its cache already."
                               : fmt::format("It will download {} packages from conda-forge, {:.0f} MB in all.",
                                             downloads.size(), bytes / 1e6));
    }

    [[noreturn]] void fail(const std::string& what, const Output& output) const {
        const json answer = json::parse(output.standardOutput, nullptr, false);
        std::string details = output.standardError + (answer.is_object() ? "" : output.standardOutput);
        if (answer.is_object())
            details += answer.value("message", "");
        throw CannotRun(fmt::format("{} {}", fs::path(program_).filename().string(), what), details);
    }

    std::string program_;
    std::string version_;
    fs::path folder_;
    std::stop_token stop_;
    std::vector<std::string> packages_;
};

} // namespace

std::optional<std::string> findCondaProgram() {
    for (const char* name : {"micromamba", "mamba", "conda"})
        if (auto path = findProgram(name))
            return path;
    // Shells that were set up for conda know it as a function, and not always on PATH.
    for (const char* variable : {"MAMBA_EXE", "CONDA_EXE"})
        if (const char* path = std::getenv(variable); path && ::access(path, X_OK) == 0)
            return path;
    return std::nullopt;
}

void checkTorchVersion(const std::string& version) {
    const auto dots = std::ranges::count(version, '.');
    if (version.find_first_not_of("0123456789.") != std::string::npos || dots < 1 || dots > 2 || version.size() > 16 ||
        version.starts_with('.') || version.ends_with('.') || version.find("..") != std::string::npos)
        throw CannotRun(fmt::format("`{}` is no version of torch, such as 2.6 or 2.1.2", version));
}

std::string provideTorch(const std::string& version, const std::function<void(const std::string&)>& announce,
                         const std::stop_token& stop) {
    checkTorchVersion(version);
    const fs::path folder = environmentsFolder() / version;
    // An environment cannot be built aside and renamed, since it holds its own path. So a mark tells a whole one.
    const fs::path mark = folder / "tensorsleuth-complete";
    std::string python = folder / "bin/python";
    const auto isWhole = [&] { return ::access(mark.c_str(), F_OK) == 0 && ::access(python.c_str(), X_OK) == 0; };
    if (isWhole()) {
        try {
            dropExecutableStack(folder); // Release 0.1.0 did not.
        } catch (const std::system_error&) {
            return python; // A cache that cannot be written still serves an older glibc.
        }
        return python;
    }
    const std::optional<std::string> program = findCondaProgram();
    if (!program)
        throw CannotRun(fmt::format("installing torch {} needs micromamba or conda, and neither is on PATH", version));
    try {
        fs::create_directories(folder.parent_path());
        const std::string lockPath = folder.string() + ".lock";
        const Descriptor lock(
            checked(::open(lockPath.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "cannot write " + lockPath));
        waitForLock(lock, stop, [&] {
            announce(fmt::format("Waiting for another tensorsleuth, which is installing torch {}.", version));
        });
        if (isWhole())
            return python;
        fs::remove_all(folder);
        Installer installer(*program, version, folder, stop);
        announce(installer.plan());
        installer.install();
        writeFile(mark, "");
    } catch (const std::system_error& failure) {
        throw CannotRun(fmt::format("torch {} cannot be installed: {}", version, failure.what()));
    }
    return python;
}

} // namespace sleuth

#include "core/launch/native/compile.h"

#include "core/base/files.h"
#include "core/launch/native/build_cache.h"
#include "core/launch/native/toolchain.h"
#include "core/launch/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr double stepTimeoutSeconds = 1800;

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The files in the make rule that a compiler writes with -MD.
std::set<std::string> prerequisitesIn(std::string_view rule) {
    std::set<std::string> files;
    std::string file;
    for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
        const std::string_view pair = rule.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            file += rule[++at];
        } else if (rule[at] != ' ' && rule[at] != '\n' && pair != "\\\n") {
            file += rule[at];
        } else if (!file.empty()) {
            files.insert(fs::absolute(std::exchange(file, "")));
            if (rule[at] == '\n')
                break;
        }
    }
    return files;
}

/// The files in what a linker prints with --trace: "PATH", "PATH(MEMBER)", "(PATH)MEMBER" or "-lNAME (PATH)".
std::set<std::string> filesInTrace(const std::string& trace) {
    std::set<std::string> files;
    std::istringstream lines(trace);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t open = line.rfind('(');
        for (const std::string& path : {line, line.substr(0, open), line.substr(open + 1, line.rfind(')') - open - 1)})
            if (std::error_code ignored; fs::is_regular_file(path, ignored))
                files.insert(fs::absolute(path));
    }
    return files;
}

/// Without the flag, the compiler would silently run a parallel loop on one thread.
bool needsOpenMp(const std::string& source) {
    if (source.starts_with("/usr/include/") || contains(source, "/include/ATen/") ||
        contains(source, "/include/c10/") || contains(source, "/include/torch/"))
        return false;
    const std::string text = readFile(source);
    return std::ranges::any_of(std::array{"pragma omp", "<omp.h>", "at::parallel_"},
                               [&](const char* sign) { return contains(text, sign); });
}

Words librariesFor(const std::set<std::string>& headers) {
    const auto includes = [&](std::string_view ending) {
        return std::ranges::any_of(headers, [&](const std::string& header) { return header.ends_with(ending); });
    };
    Words libraries;
    if (includes("/c10/macros/Macros.h")) {
        libraries = {"-ltorch", "-ltorch_cpu", "-lc10"};
        // A distribution's libtorch logs through it, also in inline functions.
        if (includes("/glog/logging.h"))
            libraries.emplace_back("-lglog");
    }
    if (includes("/dnnl.h") || includes("/dnnl_common.h"))
        libraries.emplace_back("-ldnnl");
    libraries.emplace_back("-ldl");
    return libraries;
}

/// The first error, with advice if it is a library's header that is missing.
std::string summarize(const Output& failed) {
    std::istringstream lines(failed.standardError);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t start = line.find("undefined reference"); start != std::string::npos)
            return line.substr(start, 300);
        if (!contains(line, "error: ") && !contains(line, "cannot find"))
            continue;
        // Its folder is in the details.
        line = line.substr(line.substr(0, line.find(':')).rfind('/') + 1, 300);
        if (!contains(line, "No such file") && !contains(line, "file not found"))
            return line;
        constexpr const char* advice = "{}; install {}, or name a build of it in CXXFLAGS (-I) and LDFLAGS (-L)";
        if (contains(line, "ATen/") || contains(line, "torch/") || contains(line, "c10/"))
            return fmt::format(advice, line, "libtorch (on Debian: libtorch-dev)");
        return contains(line, "dnnl") ? fmt::format(advice, line, "oneDNN (on Debian: libdnnl-dev)") : line;
    }
    const std::string complaint = lastLineOf(failed.standardError);
    return complaint.empty() ? "the compiler " + describe(failed.outcome) : complaint;
}

class Build {
public:
    Build(const Scenario& scenario, const Toolchain& toolchain, fs::path folder, std::stop_token stop)
        : scenario_(scenario), toolchain_(toolchain), folder_(std::move(folder)), stop_(std::move(stop)) {}

    [[nodiscard]] fs::path program() const { return folder_ / "program"; }

    [[nodiscard]] BuildInputs make(const fs::path& source) const {
        Words openMp = needsOpenMp(source) ? Words{"-fopenmp"} : Words{};
        BuildInputs inputs{compile(source, openMp)};
        if (openMp.empty() && std::ranges::any_of(inputs.sources, needsOpenMp)) {
            openMp = {"-fopenmp"};
            inputs.sources = compile(source, openMp);
        }
        const Words linkFlags = toolchain_.linkFlags();
        const Words files{object(), "-o", program(), "-Wl,--trace"};
        inputs.libraries = filesInTrace(
            perform("link", {toolchain_.linkCommand(), openMp, files, linkFlags, librariesFor(inputs.sources)}));
        inputs.libraries.erase(object());
        // A second source file may be named there.
        for (const std::string& word : linkFlags)
            if (std::error_code ignored; fs::is_regular_file(word, ignored))
                inputs.libraries.insert(fs::absolute(word));
        return inputs;
    }

private:
    [[nodiscard]] fs::path object() const { return folder_ / "program.o"; }

    [[nodiscard]] std::set<std::string> compile(const fs::path& source, const Words& flags) const {
        const fs::path rule = folder_ / "program.d";
        const Words files{"-c", source, "-o", object(), "-MD", "-MT", "program", "-MF", rule};
        perform("compile", {toolchain_.compileCommand(), flags, files});
        std::set<std::string> sources = prerequisitesIn(readFile(rule));
        if (sources.empty())
            throw CannotRun("the compiler in CXX did not list the headers that it read, as g++ and clang++ do");
        return sources;
    }

    /// Returns the standard output.
    std::string perform(const char* verb, std::initializer_list<Words> pieces) const {
        // A compiler that is stopped leaves its temporary files behind.
        Command command{.environment = {{"TMPDIR", folder_}}};
        for (const Words& piece : pieces)
            command.words.insert(command.words.end(), piece.begin(), piece.end());
        Output output = runCommand(command, stepTimeoutSeconds, stop_);
        if (!output.outcome.finished())
            throw CannotRun(fmt::format("`{}` does not {}: {}", scenario_.name, verb, summarize(output)),
                            output.standardError);
        return std::move(output.standardOutput);
    }

    const Scenario& scenario_;
    const Toolchain& toolchain_;
    fs::path folder_;
    std::stop_token stop_;
};

} // namespace

fs::path compileScenario(const Scenario& scenario, const std::function<void()>& onCompiling,
                         const std::stop_token& stop) {
    const fs::path given = fs::absolute(scenario.path);
    const fs::path source = fs::canonical(given.parent_path()) / given.filename();
    const Toolchain toolchain(stop);
    CacheEntry entry(source, toolchain.identity(), stop);
    if (const auto cached = entry.find())
        return *cached;
    onCompiling();
    const Build build(scenario, toolchain, entry.beginBuild(), stop);
    return entry.keep(build.program(), build.make(source));
}

} // namespace sleuth

#include "core/present/terminal/doctor.h"

#include "core/base/installation.h"
#include "core/base/machine.h"
#include "core/engine/judge/doubts.h"
#include "core/engine/memcheck/valgrind.h"
#include "core/engine/plan/experiment.h"
#include "core/launch/fork_server.h"
#include "core/launch/prerequisites.h"

#include <fmt/format.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr double checkTimeoutSeconds = 60;

/// Empty if poison reaches the interpreter's tensors.
std::string allocatorProblem(const Interpreter& interpreter, const std::stop_token& stop) {
    ForkServer::Setup setup{interpreter.command};
    for (const auto& [name, version] : interpreter.libraries)
        setup.preimports.push_back(name);
    try {
        const Scenario doesNothing{.path = dataFolder() / "python/tensorsleuth.py"};
        return inWords(
            failedCanary(ForkServer(setup, stop).run(doesNothing, 1, wholeHeap(Fill::Nan), checkTimeoutSeconds, stop)));
    } catch (const std::runtime_error& failure) {
        return failure.what();
    }
}

class Doctor {
public:
    Doctor(const Style& style, std::stop_token stop) : style_(style), stop_(std::move(stop)) {}

    Diagnosis diagnosis;

    void interpreters(const std::vector<std::string>& pythons) {
        heading("Interpreters");
        std::vector<Interpreter> found = pythons.empty() ? findInterpreters(stop_) : std::vector<Interpreter>();
        for (const std::string& python : pythons) {
            try {
                found.push_back(describeInterpreter(python, stop_));
            } catch (const CannotRun& unusable) {
                item("problem", unusable.what());
            }
        }
        for (const Interpreter& interpreter : found) {
            const std::string text = describe(
                Environment{interpreter.executable, interpreter.version, interpreter.choice, interpreter.libraries});
            if (interpreter.libraries.empty()) {
                item("-", text + ", with neither torch nor NumPy");
                continue;
            }
            const std::string problem = allocatorProblem(interpreter, stop_);
            item(problem.empty() ? "ok" : "problem", problem.empty() ? text : fmt::format("{}; {}", text, problem));
            diagnosis.usable |= problem.empty();
        }
        if (std::ranges::none_of(found, [](const Interpreter& each) { return each.libraries.contains("torch"); }))
            item("missing", "torch: `sudo apt install python3-torch python3-numpy`, or name an interpreter that "
                            "has it with --python");
    }

    void tools() {
        heading("Tools");
        try {
            const memcheck::Valgrind valgrind(stop_);
            item("ok", fmt::format("Valgrind {} at {}", valgrind.version(), valgrind.program()));
        } catch (const CannotRun& unusable) {
            item("missing", fmt::format("{}. Only --memcheck needs it", unusable.what()));
        }
    }

    void scenarios() {
        heading("Built-in scenarios");
        for (const Prerequisite& needed : checkPrerequisites(stop_)) {
            if (needed.present)
                item("ok", fmt::format("{}, for {} of them", needed.name, needed.scenarios.size()));
            else
                item("missing", fmt::format("{}: {}. Without it these cannot run: {}", needed.name, needed.remedy,
                                            fmt::join(needed.scenarios, ", ")));
        }
    }

    void machine() {
        heading("Machine");
        const int cores = usableCores();
        item(cores > 1 ? "ok" : "-", cores > 1 ? fmt::format("{} cores", cores) : "1 core, so races will rarely show");
        const std::vector<std::string> features = cpuFeatures();
        item("ok", fmt::format("CPU features: {}", fmt::join(features, " ")));
        if (std::ranges::count(features, "avx512f") == 0)
            item("-", "no AVX-512, so bugs in those kernels cannot show here");
        const bool hasLandlock =
            ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0;
        item(hasLandlock ? "ok" : "-", hasLandlock ? "Landlock also keeps static programs from writing to your files"
                                                   : "no Landlock, so a static program that your script starts can "
                                                     "write to your files");
    }

private:
    void heading(std::string_view title) { diagnosis.text += style_.strong(title) + "\n"; }

    void item(std::string_view state, std::string_view text) {
        const std::string label = fmt::format("{:<8}", state);
        const bool bad = state == "problem" || state == "missing";
        diagnosis.text +=
            fmt::format("  {} {}\n", bad ? style_.verdict(Verdict::Diverges, label) : label, style_.plain(text));
    }

    const Style& style_;
    std::stop_token stop_;
};

} // namespace

Diagnosis diagnoseMachine(const std::vector<std::string>& pythons, const Style& style, const std::stop_token& stop) {
    Doctor doctor(style, stop);
    doctor.interpreters(pythons);
    doctor.tools();
    doctor.scenarios();
    doctor.machine();
    return doctor.diagnosis;
}

} // namespace sleuth

#include "core/prints/host.h"

#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/formats/printed/exact.h"
#include "core/launch/interpreter.h"
#include "core/launch/output.h"
#include "core/launch/workspace.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include <fstream>
#include <sstream>

namespace fs = std::filesystem;
using nlohmann::json;

namespace sleuth {
namespace {

constexpr double longestRequestSeconds = 600;
constexpr int usualLineWidth = 80;

json optionsAsJson(const PrintOptions& options) {
    json named = json::object();
    const auto add = [&](const char* name, const auto& option) {
        if (option)
            named[name] = *option;
    };
    add("precision", options.precision);
    add("threshold", options.threshold);
    add("edgeitems", options.edgeItems);
    add("linewidth", options.lineWidth);
    add("sci_mode", options.scientific);
    return named;
}

/// Appends its bytes to the one file that holds those of a whole request.
json storeValue(const TensorValue& value, std::ostream& file, std::size_t& length) {
    const auto store = [&](const DenseArray& array) {
        const Bytes bytes = array.bytes.read();
        file.write(reinterpret_cast<const char*>(bytes.view.data()), std::ssize(bytes.view));
        const std::size_t begin = std::exchange(length, length + bytes.view.size());
        return json{{"bytes", {begin, length}}, {"dtype", array.dtype.name()}, {"shape", array.shape}};
    };
    json parts = json::object();
    for (const auto& [name, part] : value.parts)
        parts[name] = store(part);
    return {{"shape", value.shape}, {"layout", value.layout}, {"values", store(value.values)}, {"parts", parts}};
}

} // namespace

class PrintHost::Child {
public:
    Child(const std::string& python, bool importsTorch, const std::stop_token& stop) {
        const fs::path scripts = dataFolder() / "prints/python";
        const Interpreter interpreter = chooseInterpreter({.path = scripts / "needs.py"}, python, stop).interpreter;
        auto ends = socketPair();
        const Descriptor log(checked(::open(logPath().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
                                     "cannot write " + logPath().string()));
        Command command{
            {interpreter.command, "-B", scripts / "serve.py", workspace_.folder()},
            {{"TENSORSLEUTH_CATCHER", libraryFolder() / "libtensorsleuth_catcher.so"}, {"OMP_NUM_THREADS", "1"}},
            ends.second.get(),
            -1,
            log.get()};
        if (importsTorch)
            command.words.emplace_back("torch");
        process_ = std::make_unique<KeptProcess>(command);
        socket_ = std::move(ends.first);
    }

    /// Fills in `results` for the jobs with these numbers. One that has an error already only learns its version.
    void print(std::span<const PrintJob> jobs, const std::vector<std::size_t>& numbers, const PrintOptions& options,
               std::vector<KeptPrint>& results, const std::stop_token& stop) {
        awaitAnswer(stop); // That of a request whose caller stopped waiting.
        const std::string name = "request";
        const fs::path folder = workspace_.folder() / name;
        fs::remove_all(folder);
        fs::create_directory(folder);
        json request{{"options", optionsAsJson(options)}, {"values", json::array()}, {"jobs", json::array()}};
        std::map<const TensorValue*, std::size_t> stored;
        std::ofstream file(folder / "bytes", std::ios::binary);
        std::size_t length = 0;
        for (const std::size_t number : numbers) {
            if (stop.stop_requested())
                throw Stopped();
            json& job = request["jobs"].emplace_back(json{{"printer", keyOf(jobs[number].printer)}});
            if (!results[number].error.empty())
                continue;
            const auto [place, isNew] = stored.try_emplace(jobs[number].value, stored.size());
            if (isNew)
                request["values"].push_back(storeValue(*jobs[number].value, file, length));
            job["value"] = place->second;
        }
        file.close();
        checked(file ? 0 : -1, "cannot write the tensors for the printers in " + folder.string());
        writeFile(folder / "request.json", request.dump(-1, ' ', false, json::error_handler_t::replace));
        const std::string line = name + "\n";
        (void)::send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL); // A dead child is noticed below.
        owesAnswer_ = true;
        awaitAnswer(stop);

        std::istringstream lines(readFile(folder / "results"));
        for (const std::size_t number : numbers) {
            std::string written;
            std::getline(lines, written);
            const json answer = json::parse(written);
            KeptPrint& result = results[number];
            result.version = answer.value("version", "");
            result.text = answer.value("text", "");
            result.printerMissing = answer.contains("missing");
            result.error = result.printerMissing ? std::string(KeptPrint::missingPrefix) + answer.value("missing", "")
                                                 : answer.value("failure", answer.value("error", result.error));
            result.printerFailed = answer.contains("failure");
        }
    }

private:
    [[nodiscard]] fs::path logPath() const { return workspace_.folder() / "errors"; }

    void awaitAnswer(const std::stop_token& stop) {
        if (!owesAnswer_)
            return;
        if (!waitForInput(socket_.get(), stop, longestRequestSeconds))
            throw CannotRun("the printers' process gave no answer in ten minutes");
        if (char answer = 0; ::read(socket_.get(), &answer, 1) != 1) {
            const std::string complaint = lastLineOf(readFile(logPath()));
            throw CannotRun("the printers' process ended" + (complaint.empty() ? "" : ": " + complaint));
        }
        owesAnswer_ = false;
    }

    Workspace workspace_;
    Descriptor socket_;
    std::unique_ptr<KeptProcess> process_;
    bool owesAnswer_ = false;
};

PrintHost::PrintHost(std::string python) : python_(std::move(python)) {}

PrintHost::~PrintHost() = default;

void PrintHost::warmUp(const std::stop_token& stop) {
    const std::lock_guard lock(mutex_);
    if (!child_)
        child_ = std::make_unique<Child>(python_, true, stop);
}

std::vector<KeptPrint> PrintHost::print(std::span<const PrintJob> jobs, const PrintOptions& options,
                                        const PrintLimits& limits, const std::stop_token& stop) {
    std::vector<KeptPrint> results;
    std::vector<std::size_t> forChild;
    for (const PrintJob& job : jobs) {
        if (job.printer != Printer::Exact)
            forChild.push_back(results.size());
        KeptPrint& result = results.emplace_back(KeptPrint{.printer = std::string(titleOf(job.printer))});
        result.error = limitPassed(*job.value, job.printer, options, limits);
        if (job.printer == Printer::Exact && result.error.empty())
            result.text = exactPrint(*job.value, static_cast<std::size_t>(options.lineWidth.value_or(usualLineWidth)));
    }
    if (forChild.empty())
        return results;

    const std::lock_guard lock(mutex_);
    try {
        if (!child_)
            child_ = std::make_unique<Child>(python_, false, stop);
        child_->print(jobs, forChild, options, results, stop);
    } catch (const Stopped&) {
        throw;
    } catch (const std::exception& failure) {
        for (const std::size_t number : forChild)
            results[number] = {.printer = results[number].printer,
                               .error = std::string(child_ ? "" : KeptPrint::missingPrefix) + failure.what(),
                               .printerMissing = !child_};
        child_.reset();
    }
    return results;
}

} // namespace sleuth

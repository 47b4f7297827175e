#pragma once

#include "core/prints/printer.h"

#include <mutex>
#include <stop_token>

namespace sleuth {

struct PrintJob {
    const TensorValue* value = nullptr;
    Printer printer = Printer::Eager;
};

/// The real printers of one interpreter, in a child process that imports once and lives as long as this object.
class PrintHost {
public:
    /// Starts nothing. An empty `python` has one chosen, with torch and NumPy if possible.
    explicit PrintHost(std::string python);
    PrintHost(const PrintHost&) = delete;
    PrintHost& operator=(const PrintHost&) = delete;
    ~PrintHost();

    /// As it was given.
    [[nodiscard]] const std::string& python() const { return python_; }

    /// Begins importing torch, and does not wait for that. Throws CannotRun if there is no such interpreter.
    void warmUp(const std::stop_token& stop);

    /// One result for each job, without capture and run. Whatever goes wrong is a result's error. Blocks, may be
    /// called from any thread, and throws Stopped.
    [[nodiscard]] std::vector<KeptPrint> print(std::span<const PrintJob> jobs, const PrintOptions& options,
                                               const PrintLimits& limits, const std::stop_token& stop);

private:
    class Child;

    std::string python_;
    std::mutex mutex_;
    std::unique_ptr<Child> child_;
};

} // namespace sleuth

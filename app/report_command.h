#pragma once

#include "core/present/exports/export.h"

#include <cstdio>
#include <stop_token>

namespace sleuth {

/// The files that a command is to write.
struct Exports {
    struct Target {
        std::string path;
        ExportFormat format;
    };

    std::vector<Target> targets;
    ExportOptions options;

    /// Each by its suffix. Throws std::invalid_argument.
    void add(const std::vector<std::string>& paths);
    [[nodiscard]] bool has(ExportFormat format) const;

    /// Before the work, which may take an hour. Throws if a file cannot be written, or would replace an input.
    void check(const std::vector<std::string>& inputs, std::size_t caseCount) const;

    /// Tries every file, and says on standard error what to beware of and what failed. Returns whether all were
    /// written.
    [[nodiscard]] bool write(std::span<const Case> cases, const std::vector<std::string>& interpreters) const;
};

struct ReportOptions {
    std::string casePath;
    std::vector<std::string> outputs;
    ExportOptions exporting;
    /// The user allows the case's code to run.
    bool confirms = false;
};

/// `tensorsleuth report`. Returns the exit status; throws for bad input.
[[nodiscard]] int reportCase(const ReportOptions& options, const std::stop_token& stop);

/// At once. Unlike fmt::print it never throws, so files are still written after a pipe has closed.
void printNow(const std::string& text, std::FILE* stream = stdout);

} // namespace sleuth

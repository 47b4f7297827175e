#include "app/compare_command.h"

#include "app/report_command.h"
#include "core/base/output_file.h"
#include "core/compare/compare_files.h"
#include "core/present/exports/json.h"
#include "core/present/terminal/exit_status.h"
#include "core/present/terminal/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

namespace sleuth {
namespace {

std::optional<Tolerance> toleranceOf(const CompareOptions& options) {
    if (!options.relativeTolerance && !options.absoluteTolerance)
        return std::nullopt;
    const Tolerance tolerance{options.relativeTolerance.value_or(0), options.absoluteTolerance.value_or(0)};
    for (const double value : {tolerance.relative, tolerance.absolute})
        if (!std::isfinite(value) || value < 0)
            throw std::invalid_argument(fmt::format("--rtol and --atol take a finite number from 0 up, not {}", value));
    return tolerance;
}

void checkOutput(const std::string& output, const std::vector<std::string>& inputs) {
    std::error_code ignored;
    for (const std::string& input : inputs)
        if (std::filesystem::equivalent(output, input, ignored))
            throw std::invalid_argument(fmt::format("cannot write {}: it is one of the files to compare", output));
    checkWritable(output, {});
}

} // namespace

int compareSaved(const CompareOptions& options, const std::stop_token& stop) {
    const bool showsReport = options.jsonPath != "-";
    Exports exports{.options = {.failOn = {"faults"}}};
    if (showsReport && !options.jsonPath.empty())
        exports.targets.push_back({options.jsonPath, ExportFormat::Json});
    if (!options.casePath.empty())
        exports.targets.push_back({options.casePath, ExportFormat::Case});
    exports.add(options.outputs);
    for (const Exports::Target& target : exports.targets)
        checkOutput(target.path, options.paths);

    const Case found =
        compareFiles({options.paths.begin(), options.paths.end()}, toleranceOf(options), stop, Keeping::Mappings);
    printNow(showsReport ? terminalReport(found, Style::forDescriptor(STDOUT_FILENO)) : jsonReport(found));
    return exports.write({&found, 1}, {}) ? FailOn(exports.options.failOn).exitStatus(found) : inconclusiveStatus;
}

} // namespace sleuth

#include "app/compare_command.h"

#include "core/compare/compare_files.h"
#include "core/formats/case_file.h"
#include "core/report/exit_status.h"
#include "core/report/json.h"
#include "core/report/output_file.h"
#include "core/report/terminal.h"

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
    if (output.empty())
        return;
    std::error_code ignored;
    for (const std::string& input : inputs)
        if (std::filesystem::equivalent(output, input, ignored))
            throw std::invalid_argument(fmt::format("cannot write {}: it is one of the files to compare", output));
    checkWritable(output, {});
}

} // namespace

int compareSaved(const CompareOptions& options, const std::stop_token& stop) {
    const bool showsReport = options.jsonPath != "-";
    checkOutput(showsReport ? options.jsonPath : "", options.paths);
    checkOutput(options.casePath, options.paths);

    const Case found =
        compareFiles({options.paths.begin(), options.paths.end()}, toleranceOf(options), stop, Keeping::Mappings);
    const std::string text =
        showsReport ? terminalReport(found, Style::forDescriptor(STDOUT_FILENO)) : jsonReport(found);
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    if (showsReport && !options.jsonPath.empty())
        replaceFile(options.jsonPath, jsonReport(found));
    if (!options.casePath.empty())
        saveCase(found, options.casePath);
    return FailOn({"faults"}).exitStatus(found);
}

} // namespace sleuth

#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

struct CompareOptions {
    std::vector<std::string> paths;
    std::optional<double> relativeTolerance;
    std::optional<double> absoluteTolerance;
    /// "-" for standard output, in place of the report.
    std::string jsonPath;
    std::string casePath;
    /// Reports, each by its suffix.
    std::vector<std::string> outputs;
};

/// `tensorsleuth compare`. Returns the exit status; throws for bad options and files.
[[nodiscard]] int compareSaved(const CompareOptions& options, const std::stop_token& stop);

} // namespace sleuth

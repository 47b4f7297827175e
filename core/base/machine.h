#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sleuth {

/// Those of this CPU's instruction sets by which tensor libraries choose their kernels.
[[nodiscard]] std::vector<std::string> cpuFeatures();

/// The cores that this process may use.
[[nodiscard]] int usableCores();

/// Whether this process can see a GPU that torch may compute on.
[[nodiscard]] bool hasGpu();

/// The path of a program on PATH.
[[nodiscard]] std::optional<std::string> findProgram(const std::string& name);

} // namespace sleuth

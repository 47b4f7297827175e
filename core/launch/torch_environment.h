#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace sleuth {

/// micromamba, mamba or conda, if one is installed.
[[nodiscard]] std::optional<std::string> findCondaProgram();

/// The interpreter of our own environment with a CPU build of this torch, such as "2.6" or "2.1.2". The first call
/// installs it from conda-forge, after it has told `announce` what it will download; to decline, throw from there.
/// An install that was interrupted is made anew. Blocks. Throws CannotRun or Stopped.
[[nodiscard]] std::string provideTorch(const std::string& version,
                                       const std::function<void(const std::string&)>& announce,
                                       const std::stop_token& stop);

/// Throws CannotRun unless it is two or three numbers.
void checkTorchVersion(const std::string& version);

} // namespace sleuth

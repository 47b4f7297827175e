#pragma once

#include <string>

namespace sleuth {

/// The text in which a SourceLine's line is counted: that of a file, or of a notebook's cell, which is named as in
/// "train.ipynb#cell3". Empty if it cannot be read.
[[nodiscard]] std::string readSource(const std::string& file);

/// Whether a native frame's file is the user's own. Installed libraries name sources that are not on this machine, or
/// that lie among its headers and packages.
[[nodiscard]] bool isUsersSource(const std::string& file);

} // namespace sleuth

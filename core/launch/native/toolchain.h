#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

using Words = std::vector<std::string>;

/// The user's C++ compiler and flags, from CXX, CXXFLAGS and LDFLAGS.
class Toolchain {
public:
    /// Throws CannotRun if there is no compiler.
    explicit Toolchain(const std::stop_token& stop);

    /// Everything but the files that decides what a build gives.
    [[nodiscard]] const std::string& identity() const { return identity_; }

    /// The commands without their input and output files. The user's flags come after ours, and so win.
    [[nodiscard]] Words compileCommand() const;
    [[nodiscard]] Words linkCommand() const;
    /// Follows the object file.
    [[nodiscard]] Words linkFlags() const;

private:
    Words compiler_;
    Words compileFlags_;
    Words linkFlags_;
    std::string identity_;
};

} // namespace sleuth

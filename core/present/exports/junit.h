#pragma once

#include "core/present/terminal/exit_status.h"

namespace sleuth {

/// A suite for each case, with one testcase for its verdict and one for each test that it ran. A testcase fails where
/// the exit status would be 1, and is an error where it would be 2.
[[nodiscard]] std::string junitReport(std::span<const Case> cases, const FailOn& failOn);

} // namespace sleuth

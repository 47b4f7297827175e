#pragma once

#include "core/compare/version_parting.h"

#include <stop_token>

namespace sleuth {

/// Where results differ between neighbouring versions, runs their script again on both to find where that begins.
[[nodiscard]] std::vector<VersionParting> traceVersions(const VersionTable& table, std::span<const Case> cases,
                                                        const std::stop_token& stop);

} // namespace sleuth

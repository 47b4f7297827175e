#pragma once

#include "core/model/case.h"

namespace sleuth {

/// The case's sources with line numbers, and with the lines marked that have a part in a finding.
/// Of a long file, only what surrounds those lines.
[[nodiscard]] std::string sourcesHtml(const Case& found);

} // namespace sleuth

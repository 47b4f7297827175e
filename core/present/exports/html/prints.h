#pragma once

#include "core/model/case.h"

namespace sleuth {

/// The kept prints side by side, each with what it loses.
[[nodiscard]] std::string printsHtml(const Case& found);

} // namespace sleuth

#pragma once

#include "core/model/steps.h"
#include "core/present/exports/json_parts.h"

namespace sleuth {

[[nodiscard]] Json timelineJson(const Timeline& timeline);

} // namespace sleuth

#pragma once

#include "core/model/origin.h"
#include "core/present/terminal/style.h"

namespace sleuth {

/// An origin for the terminal: its culprit's line, the explanation, the block's life, short stacks and the trail.
[[nodiscard]] std::string originText(const Origin& origin, const Style& style);
[[nodiscard]] std::string crashText(const BlockEvent& crash, const Style& style);

} // namespace sleuth

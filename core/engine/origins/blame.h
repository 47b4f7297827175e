#pragma once

// From the facts about an origin to its culprit, its explanation and a hint. No runs happen here.

#include "core/model/origin.h"
#include "core/model/run.h"

namespace sleuth {

/// `skipper` is the call that was handed the block as its output and left it unwritten.
void blameUnwritten(Origin& origin, const std::optional<OutputCall>& skipper);

/// `access` is "read" or "written".
void blameOutOfBounds(Origin& origin, std::string_view access);
void blameFreed(Origin& origin, std::string_view access);

} // namespace sleuth

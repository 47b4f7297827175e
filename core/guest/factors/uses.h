#pragma once

// Factors with sites: a pin asks here which level applies, each time that its factor reaches the script.
// This is part of the files library, the only one that follows a run into a child with an environment of its own.

#include "core/guest/factors/table.h"

#include <cstdint>
#include <string_view>

namespace sleuth::factors {

/// Maps the run's table, if it has one.
void start(const char* runFolder);

/// False in a natural run. True in a fork server too, whose imports must go as those of a fresh run do.
[[nodiscard]] bool arePinned();

/// Null in a natural run, and in a fork server.
[[nodiscard]] Table* runTable();

/// Whether this thread runs our own code, or imports a tensor library.
[[nodiscard]] bool isPaused();
/// False then too, and in a worker that the agent has yet to join.
[[nodiscard]] bool isScriptsDoing();

/// The run's level, whatever the site.
[[nodiscard]] std::uint32_t levelOf(std::string_view name);

/// Logs a use of the factor at the current site, and returns the level that applies there.
/// What our own code or an import does is no use, and gets the pinned level.
[[nodiscard]] std::uint32_t use(std::string_view name);

} // namespace sleuth::factors

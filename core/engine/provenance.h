#pragma once

#include "core/model/case.h"

namespace sleuth {

/// Adds a text file to the case's sources, unless it is there, or is too large to be source code.
void keepSource(Case& found, const std::string& path);

/// Adds the user's files that captures and findings point into.
void keepMentionedSources(Case& found);

/// The system and the CPU's model.
[[nodiscard]] std::map<std::string, std::string> machineFacts();

} // namespace sleuth

#pragma once

#include "core/model/case.h"

namespace sleuth::memcheck {

/// What one run under Valgrind shows about the captures of `found`, which must have a baseline.
/// `reports` is the XML of the run's process and of those that it forked, by process id.
[[nodiscard]] MemcheckEvidence evidenceOfRun(const Case& found, const Run& run,
                                             const std::map<int, std::string>& reports);

/// Tells each error which captures share its source, and puts those that have any first.
void linkAndSortErrors(const Case& found, MemcheckEvidence& evidence);

} // namespace sleuth::memcheck

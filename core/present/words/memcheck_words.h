#pragma once

// Memcheck's evidence in words that the command line and the window share.

#include "core/engine/memcheck/combination.h"

namespace sleuth::memcheck {

/// "undefined, and changed by the fills: garbage in the result", for one of the groups that `combine` gave.
[[nodiscard]] std::string meaningOf(const Case& found, const CaptureReport& report, const CombinedElements& group);

/// As in JSON: "garbage-in-result".
[[nodiscard]] std::string_view nameOf(Combination combination);
[[nodiscard]] std::string_view nameOf(GarbageSource::Kind kind);
[[nodiscard]] std::string_view nameOf(MemcheckEvidence::State state);

/// Marks an element on a map.
[[nodiscard]] char glyphOf(Combination combination);

/// One element's bytes from Definedness::bits, the highest bit first: "uuuuuuuu .......u", where u is undefined.
[[nodiscard]] std::string describeBits(std::span<const std::byte> bits);

/// Sentences on what memcheck could not see: other CPU code, other processes.
[[nodiscard]] std::vector<std::string> caveats(const MemcheckEvidence& evidence);

} // namespace sleuth::memcheck

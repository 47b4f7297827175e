#pragma once

// Memcheck is exact about which bits are undefined, but only approximate about their origin: it keeps one for a
// whole register, and loses some. So a second run has our allocator fill the heap, which makes that defined.
// What is still undefined then is beyond the fills; the rest came from the heap, whatever memcheck said.

#include "core/model/case.h"

namespace sleuth::memcheck {

/// Whether the verdict or a named source would rest on memcheck's origins alone.
[[nodiscard]] bool needsConfirming(const Case& found, const MemcheckEvidence& evidence);

/// Corrects the sources in `evidence` by those of the second run.
void confirm(MemcheckEvidence& evidence, const MemcheckEvidence& withHeapFilled);

} // namespace sleuth::memcheck

#pragma once

// Memcheck's part of the JSON report, as docs/reference/memcheck.md describes it.

#include "core/model/case.h"

#include <nlohmann/json_fwd.hpp>

namespace sleuth {

/// The top-level "memcheck".
[[nodiscard]] nlohmann::ordered_json memcheckJson(const MemcheckEvidence& evidence);

/// A capture's "memcheck": null if it was not checked, which must never read as a count of 0.
[[nodiscard]] nlohmann::ordered_json memcheckJson(const Case& found, const CaptureReport& report);

} // namespace sleuth

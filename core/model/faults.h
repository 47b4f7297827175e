#pragma once

#include "core/model/case.h"

namespace sleuth {

/// Whether any Finding or RunFinding `matches`.
template <typename Predicate>
[[nodiscard]] bool hasFinding(const Case& found, const Predicate& matches) {
    bool has = false;
    forEachFinding(found, [&](const auto& finding) { has |= matches(finding); });
    return has;
}

/// Faults whose cause is milder than `mildest` do not count.
[[nodiscard]] inline bool hasFault(const Case& found, Cause mildest = allCauses.back()) {
    return hasFinding(found, [&](const auto& finding) { return isFault(finding) && finding.cause <= mildest; });
}

[[nodiscard]] inline bool hasMemoryFinding(const Case& found) {
    return hasFinding(found, [](const auto& finding) { return isMemoryCause(finding.cause); });
}

} // namespace sleuth

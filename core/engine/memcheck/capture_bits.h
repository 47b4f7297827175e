#pragma once

#include "core/model/memcheck_evidence.h"

#include <optional>

namespace sleuth::memcheck {

/// What the capture library had memcheck say about one stored array.
struct ArrayTrace {
    std::string valuesDigest;
    std::string bitsDigest;
    /// By index in the array.
    std::map<std::uint64_t, GarbageSource> sources;
};

/// Nothing if the value was not stored under memcheck. Takes the value's traces out of `traces`, so ask for a run's
/// captures in their order: equal arrays can have different sources.
[[nodiscard]] std::optional<Definedness> definednessOf(const TensorValue& value, std::vector<ArrayTrace>& traces);

} // namespace sleuth::memcheck

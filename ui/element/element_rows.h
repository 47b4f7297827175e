#pragma once

#include "core/present/words/run_groups.h"

#include <QString>

#include <stop_token>

namespace sleuth {

// Call these on a worker, because finding an element in a sparse tensor takes a pass over its indices.

struct ElementValue {
    DType dtype;
    /// Empty where the run has no such element.
    std::vector<std::byte> bytes;
    QString value;

    bool operator==(const ElementValue&) const = default;
};

[[nodiscard]] ElementValue readElement(const Run& run, const Capture& capture, std::uint64_t element);

/// Its bytes in hex, and those around it as text and as a pointer. Empty if the run lacks it.
[[nodiscard]] QString describeBytes(const Run& run, const Capture& capture, std::uint64_t element);

struct ElementRow {
    QString value;
    /// In its bits, from the reference run.
    bool differs = false;
    RunGroup runs;
};

/// One for each value that the element takes, in the order of their first runs. NaNs share one, whatever their bits.
[[nodiscard]] std::vector<ElementRow> readElementRows(std::span<const RunPtr> runs, const Capture& capture,
                                                      std::uint64_t element, const ElementValue& reference,
                                                      const std::stop_token& stop);

} // namespace sleuth

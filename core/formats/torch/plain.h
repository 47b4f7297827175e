#pragma once

// What a pickle holds beside torch's tensors: numbers, text, lists of numbers, sets, and NumPy's arrays and scalars.

#include "core/formats/torch/listing.h"
#include "core/formats/torch/pickle.h"

#include <optional>

namespace sleuth::pt {

/// Without a name, and with its bytes in it. Nothing for a node whose parts must be visited one by one.
[[nodiscard]] std::optional<ListedTensor> plainValueAt(const Pickles& pickles, const Node& node);

[[nodiscard]] ListedTensor listedText(std::string_view text);
[[nodiscard]] ListedArray inlineArray(std::string_view dtype, Shape shape, std::string bytes);

template <typename Number>
[[nodiscard]] std::string bytesOfNumber(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// A key or a member of a set, much as Python writes it. Large ones are cut short.
[[nodiscard]] std::string shortText(const Pickles& pickles, const Node& node);

} // namespace sleuth::pt

#pragma once

// torch pickles a tensor as a call of one of its `_rebuild` functions. This reads the arguments of those calls.

#include "core/formats/torch/listing.h"
#include "core/formats/torch/pickle.h"

#include <optional>

namespace sleuth::pt {

/// Without a name. Nothing if the node stands for no tensor. Throws BadFile.
[[nodiscard]] std::optional<ListedTensor> tensorAt(const Pickles& pickles, const Node& node);

/// What a script has set on the tensor, as in `weight.scale = 2`; or None.
[[nodiscard]] NodeId attributesOfTensor(const Pickles& pickles, const Node& node);

/// Nothing if the node stands for no storage. Throws BadFile.
[[nodiscard]] std::optional<ListedStorage> storageAt(const Pickles& pickles, const Node& node);

} // namespace sleuth::pt

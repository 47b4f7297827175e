#pragma once

#include "core/formats/tensor_file.h"
#include "core/model/message.h"

#include <vector>

namespace sleuth {

/// Renames and reshapes so that equal names are what is to be compared. Files that hold one array get one name for it.
/// An elided print becomes a tensor: of its namesake's shape if it can have that, and else of what it shows.
/// Plain values join the tensors.
/// Returns notes on what the user could not expect.
[[nodiscard]] std::vector<Message> pairUp(std::vector<TensorFile>& files);

/// An elided print that holds only the elements that it shows, because its whole shape is not known.
[[nodiscard]] bool holdsShownOnly(const NamedTensor& tensor);

} // namespace sleuth

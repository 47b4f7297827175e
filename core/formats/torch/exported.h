#pragma once

// What `torch.export.save` writes: a .pt2 archive.

#include "core/formats/torch/torch_file.h"

namespace sleuth::pt {

[[nodiscard]] bool isExportedProgram(const ZipReader& archive);

/// Its weights and constants, under the names of a state dict. Throws BadFile.
[[nodiscard]] TensorFile readExportedProgram(const ZipReader& archive, std::uint64_t fileBytes, const Lister& list,
                                             const std::stop_token& stop);

} // namespace sleuth::pt

#pragma once

#include "core/formats/tensor_file.h"

namespace sleuth {

class ZipReader;

/// A lone array has an empty name. `numpy.save` may also have written several, one after the other. Throws BadFile.
[[nodiscard]] TensorFile readNpyFile(Bytes file, const std::stop_token& stop);

/// Throws BadFile.
[[nodiscard]] TensorFile readNpzFile(const ZipReader& archive, const std::stop_token& stop);

/// For the other files of an archive or a folder. Requires some names.
[[nodiscard]] std::string passedOverNote(const std::vector<std::string>& names);

} // namespace sleuth

#pragma once

#include "core/formats/tensor_file.h"

#include <string_view>

namespace sleuth {

/// The format has no magic: it starts with a length, whose high bytes no text has, and a JSON object.
[[nodiscard]] inline bool startsAsSafetensors(std::string_view start) {
    return start.size() > 8 && start.substr(5, 4) == std::string_view("\0\0\0{", 4);
}

/// Throws BadFile.
[[nodiscard]] TensorFile readSafetensors(const Bytes& file);

} // namespace sleuth

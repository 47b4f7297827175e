#pragma once

#include "core/formats/row_major.h"

#include <string>
#include <string_view>

namespace sleuth {

class ZipReader;

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// The array at the start of `rest`, which is then advanced past it. Throws BadFile or UnsupportedArray.
[[nodiscard]] DenseArray takeNpy(Bytes& rest, const std::stop_token& stop = {});

/// A member that is one array. It is unpacked only if its header agrees with its size. Throws as `takeNpy` does.
[[nodiscard]] DenseArray readNpyMember(const ZipReader& archive, const std::string& name,
                                       const std::stop_token& stop = {});

/// What goes before row-major bytes. A dtype that NumPy lacks is declared as integers or raw bytes of its width,
/// and a shape with more axes than NumPy takes as flat.
[[nodiscard]] std::string npyHeader(const DType& dtype, const Shape& shape);

} // namespace sleuth

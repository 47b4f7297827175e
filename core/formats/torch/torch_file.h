#pragma once

#include "core/formats/tensor_file.h"
#include "core/formats/torch/listing.h"

#include <functional>

namespace sleuth {
class ZipReader;
}

namespace sleuth::pt {

using Lister = std::function<Listing(std::string_view pickle, Form form)>;

/// `listPickle` in a child process, where a pickle that takes all memory or time ends only that. Throws BadFile.
[[nodiscard]] Listing listInChild(std::string_view pickle, Form form, const std::stop_token& stop);

/// Whether a file with this start is a pickle, and whether it is torch's legacy form.
[[nodiscard]] bool startsAsPickle(std::string_view start);
[[nodiscard]] bool startsAsLegacyFile(std::string_view start);
[[nodiscard]] bool isTorchArchive(const ZipReader& archive);
/// Whether this is a pickle with torch's legacy form in it, as `pickle.dump` writes a tensor.
[[nodiscard]] bool holdsPickledStorage(std::string_view file);

/// Finds each storage in the member whose name is `prefix` and its key. Throws BadFile.
[[nodiscard]] TensorFile assemble(const Listing& listing, const ZipReader& archive, const std::string& prefix,
                                  std::uint64_t fileBytes, const std::stop_token& stop);

/// Both throw BadFile. A tensor with nothing around it has an empty name.
[[nodiscard]] TensorFile readArchive(const ZipReader& archive, std::uint64_t fileBytes, const Lister& list,
                                     const std::stop_token& stop);
[[nodiscard]] TensorFile readLegacyFile(const Bytes& file, const Lister& list, const std::stop_token& stop);

} // namespace sleuth::pt

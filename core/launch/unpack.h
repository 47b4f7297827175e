#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace sleuth {

/// Takes a member's name, which is empty for the contents of a file that is only compressed.
using MemberSink = std::function<void(const std::string& name)>;

/// Writes each member of a zip or tar archive, or the contents of a gzip, bzip2, xz, zstd or lz4 file, to `scratch` and
/// then calls `take`. A link's contents are its target. False if `bytes` are none of these, or damaged, or unpack to
/// more than `room`, from which all is taken that was unpacked.
[[nodiscard]] bool unpack(std::string_view bytes, const std::filesystem::path& scratch, std::int64_t& room,
                          const MemberSink& take);

} // namespace sleuth

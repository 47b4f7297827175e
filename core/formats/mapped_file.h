#pragma once

#include "core/base/descriptor.h"
#include "core/tensor/blob.h"

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <string_view>

namespace sleuth {

/// A whole file, mapped if it is large. A pipe is read to its end. Throws std::system_error or BadFile.
[[nodiscard]] Bytes mapFile(const std::filesystem::path& path);
[[nodiscard]] Bytes mapFile(const Descriptor& file);

/// Throws std::system_error, which says `problem`.
void writeAll(const Descriptor& file, std::span<const std::byte> bytes, const std::string& problem);

/// Up to `count` bytes of a regular file; nothing if it is none or cannot be read.
[[nodiscard]] std::string firstBytes(const std::filesystem::path& path, std::size_t count);

/// Takes the next piece of some output.
using ByteSink = std::function<void(std::span<const std::byte>)>;

/// Collects the `size` bytes that `produce` writes: in memory if they are few, else in a nameless temporary file, so
/// that they are no private memory. Throws BadFile if it writes another number, and std::system_error on a full disk.
[[nodiscard]] Bytes collectBytes(std::uint64_t size, const std::function<void(const ByteSink&)>& produce);

/// Throws BadFile, saying that `what` is cut off, if the bytes end sooner.
[[nodiscard]] Bytes partOf(const Bytes& whole, std::uint64_t offset, std::uint64_t size, std::string_view what);

[[nodiscard]] inline std::string_view textOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Throws as `partOf` does.
template <typename Integer>
[[nodiscard]] Integer littleEndianAt(const Bytes& whole, std::uint64_t offset, std::string_view what) {
    Integer value = 0;
    std::memcpy(&value, partOf(whole, offset, sizeof value, what).view.data(), sizeof value);
    return value;
}

} // namespace sleuth

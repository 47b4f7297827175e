#pragma once

#include "core/guest/capture/limits.h"
#include "core/guest/export.h"

#include <cstddef>
#include <cstdint>

namespace sleuth::capture {

/// Strided elements somewhere in memory. The Python agent mirrors this struct.
struct View {
    const void* data;
    std::int64_t elementBytes;
    std::int64_t axes;
    const std::int64_t* shape;
    const std::int64_t* byteStrides;
};

/// 32 hexadecimal digits and a terminator.
using Digest = char[33];

struct Stored {
    Digest digest;
    /// Of the definedness bits, in which a set bit is undefined. Empty outside Valgrind.
    Digest undefinedBits;
};

} // namespace sleuth::capture

/// Hashes the elements in row-major order and, unless `folder` is null, keeps them there in a file named
/// after the hash, so equal captures of all runs share one file. Returns 0 or an errno.
SLEUTH_EXPORT int tensorsleuth_store(const sleuth::capture::View* view, const char* folder,
                                     sleuth::capture::Stored* stored);

/// A shorter hash, of bytes that lie together.
SLEUTH_EXPORT std::uint64_t tensorsleuth_digest(const void* data, std::size_t size);

SLEUTH_EXPORT const sleuth::capture::Limits* tensorsleuth_limits();

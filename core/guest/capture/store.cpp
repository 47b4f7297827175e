#include "core/guest/capture/store.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <climits>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <span>

namespace sleuth::capture {
namespace {

/// The trailing axes that lie in memory without gaps, and so are copied in one piece.
struct Piece {
    std::int64_t firstAxis;
    std::int64_t bytes;
};

Piece contiguousPiece(const View& view) {
    Piece piece{view.axes, view.elementBytes};
    while (piece.firstAxis > 0 &&
           (view.shape[piece.firstAxis - 1] == 1 || view.byteStrides[piece.firstAxis - 1] == piece.bytes))
        piece.bytes *= view.shape[--piece.firstAxis];
    return piece;
}

std::byte* gather(const View& view, Piece piece, std::int64_t axis, const std::byte* from, std::byte* to) {
    if (axis == piece.firstAxis)
        return static_cast<std::byte*>(mempcpy(to, from, static_cast<std::size_t>(piece.bytes)));
    for (std::int64_t index = 0; index < view.shape[axis]; ++index)
        to = gather(view, piece, axis + 1, from + index * view.byteStrides[axis], to);
    return to;
}

/// Runs write in parallel, so a file gets its name only when it is whole.
int keep(std::span<const std::byte> bytes, const char* folder, const char* name) {
    char path[PATH_MAX];
    char draft[PATH_MAX];
    std::snprintf(path, sizeof path, "%s/%s", folder, name);
    if (access(path, F_OK) == 0)
        return 0;
    std::snprintf(draft, sizeof draft, "%s/draft-%d", folder, gettid());
    const int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return errno;
    int error = 0;
    while (!bytes.empty() && error == 0) {
        const ssize_t written = write(file, bytes.data(), bytes.size());
        if (written >= 0)
            bytes = bytes.subspan(static_cast<std::size_t>(written));
        else if (errno != EINTR)
            error = errno;
    }
    if (close(file) != 0 && error == 0)
        error = errno;
    return error != 0 || std::rename(draft, path) == 0 ? error : errno;
}

int store(std::span<const std::byte> bytes, const char* folder, Digest digest) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    std::snprintf(digest, sizeof(Digest), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return folder && !bytes.empty() ? keep(bytes, folder, digest) : 0;
}

} // namespace
} // namespace sleuth::capture

int tensorsleuth_store(const sleuth::capture::View* view, const char* folder, sleuth::capture::Stored* stored) {
    using namespace sleuth::capture;
    auto size = static_cast<std::size_t>(view->elementBytes);
    for (std::int64_t axis = 0; axis < view->axes; ++axis)
        size *= static_cast<std::size_t>(view->shape[axis]);
    const auto* data = static_cast<const std::byte*>(view->data);
    const Piece piece = contiguousPiece(*view);
    if (size == 0 || piece.firstAxis == 0)
        return store({data, size}, folder, stored->digest);

    // Not from malloc, so that capturing leaves the scenario's heap as it was.
    void* copy = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return errno;
    gather(*view, piece, 0, data, static_cast<std::byte*>(copy));
    const int error = store({static_cast<const std::byte*>(copy), size}, folder, stored->digest);
    munmap(copy, size);
    return error;
}

#include "core/guest/capture/store.h"

#include "core/guest/capture/avx2/digest.h"
#include "core/guest/capture/client_requests.h"
#include "core/guest/capture/definedness.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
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

/// In row-major order.
template <typename Visitor>
void forEachPiece(const View& view, Piece piece, std::int64_t axis, const std::byte* from, const Visitor& visit) {
    if (axis == piece.firstAxis)
        return visit(std::span(from, static_cast<std::size_t>(piece.bytes)));
    for (std::int64_t index = 0; index < view.shape[axis]; ++index)
        forEachPiece(view, piece, axis + 1, from + index * view.byteStrides[axis], visit);
}

/// Runs write in parallel, so a file gets its name only when it is whole.
int keep(std::span<const std::byte> bytes, const char* folder, const char* name) {
    char path[PATH_MAX];
    char draft[PATH_MAX];
    std::snprintf(path, sizeof path, "%s/%s", folder, name);
    if (access(path, F_OK) == 0)
        return 0;
    std::snprintf(draft, sizeof draft, "%s/draft-%ld", folder, syscall(SYS_gettid));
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

int storeWithDefinedness(const View& view, std::span<std::byte> copy, std::span<std::byte> bits, const char* folder,
                         Stored& stored) {
    std::size_t offset = 0;
    VALGRIND_DISABLE_ERROR_REPORTING; // A view of freed memory shows in the bits; our reading it is no news.
    forEachPiece(view, contiguousPiece(view), 0, static_cast<const std::byte*>(view.data), [&](auto piece) {
        std::memcpy(&copy[offset], piece.data(), piece.size());
        readDefinedness(piece, static_cast<std::size_t>(view.elementBytes), &bits[offset]);
        offset += piece.size();
    });
    VALGRIND_ENABLE_ERROR_REPORTING;
    // Only the copy: the scenario's own memory must stay undefined for what is computed from it later.
    VALGRIND_MAKE_MEM_DEFINED(copy.data(), copy.size());
    if (const int error = store(copy, folder, stored.digest))
        return error;
    if (const int error = store(bits, folder, stored.undefinedBits))
        return error;
    traceUndefined(view, bits, stored, folder != nullptr);
    return 0;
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
    const bool underMemcheck = RUNNING_ON_VALGRIND != 0;
    stored->undefinedBits[0] = '\0';
    if (size == 0 && underMemcheck)
        store({}, folder, stored->undefinedBits);
    if (size == 0 || (piece.firstAxis == 0 && !underMemcheck))
        return store({data, size}, folder, stored->digest);

    // Not from malloc, so that capturing leaves the scenario's heap as it was.
    const std::size_t mappedBytes = underMemcheck ? 2 * size : size;
    void* mapped = mmap(nullptr, mappedBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return errno;
    const std::span copy(static_cast<std::byte*>(mapped), size);
    int error = 0;
    if (underMemcheck) {
        error = storeWithDefinedness(*view, copy, {copy.data() + size, size}, folder, *stored);
    } else {
        void* end = mapped;
        forEachPiece(*view, piece, 0, data, [&](auto bytes) { end = mempcpy(end, bytes.data(), bytes.size()); });
        error = store(copy, folder, stored->digest);
    }
    munmap(mapped, mappedBytes);
    return error;
}

std::uint64_t tensorsleuth_digest(const void* data, std::size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return sleuth::capture::digestWithAvx2(data, size);
#endif
    return XXH3_64bits(data, size);
}

const sleuth::capture::Limits* tensorsleuth_limits() {
    return &sleuth::capture::limits;
}

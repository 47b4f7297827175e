// The C allocation functions, which this library replaces, and the calls of the agent and our other libraries.
// C++'s operator new arrives here through malloc and aligned_alloc.

#include "core/guest/export.h"
#include "core/guest/heap/block.h"
#include "core/guest/heap/cuda_allocator.h"
#include "core/guest/heap/heap.h"
#include "core/guest/heap/numpy_hooks.h"
#include "core/guest/heap/selection.h"
#include "core/guest/heap/witness.h"

#include <malloc.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace heap = sleuth::heap;

namespace {

/// A product that overflows becomes a size that no allocator grants.
std::size_t saturatedProduct(std::size_t count, std::size_t size) {
    std::size_t product = 0;
    return __builtin_mul_overflow(count, size, &product) ? SIZE_MAX : product;
}

/// Programs that a run starts are poisoned as the run is.
__attribute__((constructor)) void startInheritedRun() {
    const char* runFolder = std::getenv("TENSORSLEUTH_RUN");
    if (const int error = runFolder ? heap::start(runFolder) : 0) {
        std::fprintf(stderr, "tensorsleuth: cannot start the allocator: %s\n", std::strerror(error));
        _exit(125);
    }
    if (heap::Plan* plan = heap::startedPlan())
        heap::witnessCrash(*plan, 0);
}

__attribute__((destructor)) void checkAtExit() {
    heap::checkAllBlocks();
}

} // namespace

SLEUTH_EXPORT void* malloc(std::size_t size) noexcept {
    return heap::allocate({.size = size, .holdsTensor = heap::isOldNumPy(__builtin_return_address(0))});
}

SLEUTH_EXPORT void* calloc(std::size_t count, std::size_t size) noexcept {
    return heap::allocate({.size = saturatedProduct(count, size),
                           .zeroed = true,
                           .holdsTensor = heap::isOldNumPy(__builtin_return_address(0))});
}

SLEUTH_EXPORT void* realloc(void* data, std::size_t size) noexcept {
    return heap::reallocate(data, {.size = size, .holdsTensor = heap::isOldNumPy(__builtin_return_address(0))});
}

SLEUTH_EXPORT void* reallocarray(void* data, std::size_t count, std::size_t size) noexcept {
    return heap::reallocate(data, {.size = saturatedProduct(count, size)});
}

SLEUTH_EXPORT void free(void* data) noexcept {
    heap::release(data);
}

SLEUTH_EXPORT void* memalign(std::size_t alignment, std::size_t size) noexcept {
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return nullptr;
    }
    // Compilers such as Numba's ask for malloc's own alignment in this way, very often.
    const bool isWide = alignment > alignof(std::max_align_t);
    return heap::allocate({.size = size, .alignment = std::bit_ceil(alignment), .holdsTensor = isWide});
}

SLEUTH_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return memalign(alignment, size);
}

SLEUTH_EXPORT int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
    if (!std::has_single_bit(alignment) || alignment < sizeof(void*))
        return EINVAL;
    void* data = memalign(alignment, size);
    if (!data)
        return ENOMEM;
    *result = data;
    return 0;
}

SLEUTH_EXPORT void* valloc(std::size_t size) noexcept {
    return memalign(heap::pageBytes(), size);
}

SLEUTH_EXPORT void* pvalloc(std::size_t size) noexcept {
    const std::size_t pages = size / heap::pageBytes() + (size % heap::pageBytes() != 0);
    return memalign(heap::pageBytes(), saturatedProduct(pages, heap::pageBytes()));
}

SLEUTH_EXPORT std::size_t malloc_usable_size(void* data) noexcept {
    return heap::usableSize(data);
}

SLEUTH_EXPORT int tensorsleuth_heap_start(const char* runFolder) {
    return heap::start(runFolder);
}

SLEUTH_EXPORT void tensorsleuth_heap_pause() {
    heap::pause();
}

SLEUTH_EXPORT void tensorsleuth_heap_resume() {
    heap::resume();
}

SLEUTH_EXPORT bool tensorsleuth_heap_is_paused() {
    return heap::isPaused();
}

SLEUTH_EXPORT std::uint64_t tensorsleuth_heap_site() {
    return heap::siteOfUse();
}

SLEUTH_EXPORT void tensorsleuth_heap_witness_use() {
    heap::witnessUse();
}

/// Forgets an earlier crash.
SLEUTH_EXPORT void tensorsleuth_heap_witness_crash(int pythonSignal) {
    heap::Plan& plan = *heap::startedPlan();
    plan.stacks[static_cast<std::size_t>(heap::Moment::Crashed)].count = 0;
    plan.crashedProcess = 0;
    heap::witnessCrash(plan, pythonSignal);
}

SLEUTH_EXPORT std::uint64_t tensorsleuth_heap_selected_key(void* data) {
    const std::uint64_t key = heap::keyOfSelectedBlock(data);
    return key != 0 ? key : heap::cuda::keyOfSelectedBlock(data);
}

SLEUTH_EXPORT bool tensorsleuth_heap_owns(void* data) {
    return heap::isOurs(data) || heap::cuda::isOurs(data);
}

SLEUTH_EXPORT void tensorsleuth_heap_ration_quarantine(int blocks) {
    heap::rationQuarantine(blocks);
}

SLEUTH_EXPORT void tensorsleuth_heap_check() {
    heap::checkAllBlocks();
    heap::cuda::checkAllBlocks();
}

SLEUTH_EXPORT void tensorsleuth_heap_follow_python(int firstSignal) {
    heap::followPython(firstSignal);
}

SLEUTH_EXPORT void tensorsleuth_heap_enter_site(std::uint64_t site) {
    heap::enterSite(site);
    heap::refillRedZonesFor(site);
    heap::cuda::refillRedZonesFor(site);
}

SLEUTH_EXPORT int tensorsleuth_heap_is_selected(const void* address) {
    return heap::isInSelectedBlock(address);
}

#include "core/guest/heap/far_pages.h"

#include "core/guest/heap/fill.h"
#include "core/guest/heap/moats.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

namespace sleuth::heap {

bool FarPages::open(const Plan& plan, const Block& block, std::byte* start) {
    // Filled elsewhere and then moved, so that no other thread can read it half made.
    void* page = mmap(nullptr, pageBytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return false;
    fillOutside(plan, block, start - block.data, {static_cast<std::byte*>(page), pageBytes()});
    if (mprotect(page, pageBytes(), PROT_READ) != 0 ||
        mremap(page, pageBytes(), pageBytes(), MREMAP_MAYMOVE | MREMAP_FIXED, start) == MAP_FAILED) {
        munmap(page, pageBytes());
        return false;
    }
    pages_[count_++] = {start, block.data, ++opened_};
    return true;
}

bool FarPages::serve(Plan& plan, const Block& block, std::byte* address, std::uint64_t runningSite) {
    std::byte* start = address - reinterpret_cast<std::uintptr_t>(address) % pageBytes();
    const std::byte* island = block.data - block.lead;
    if (start >= island && start < island + block.footprint())
        return false; // The program has protected its own tensor.

    const std::span known(pages_.data(), count_);
    const auto place = static_cast<std::size_t>(std::ranges::find(known, start, &Page::start) - known.begin());
    if (place == pages_.size()) {
        plan.moatLimits.overrun = true;
        return false;
    }
    if (place == count_) {
        if (!open(plan, block, start))
            return false;
        if (block.selected)
            plan.farAccesses.add({block.seen(), address - block.data, start - block.data, runningSite});
    }

    // After a thread's first fault the page is readable, so its second is a write, and a third tries to run it as code.
    thread_local std::uint64_t lastPage = 0;
    thread_local int faults = 0;
    Page& page = pages_[place];
    faults = std::exchange(lastPage, page.serial) == page.serial ? faults + 1 : 1;
    if (faults != 2)
        return faults == 1;
    const auto isWrittenOfBlock = [&](const Page& any) { return any.owner == block.data && any.isWritten; };
    if (block.selected && std::ranges::none_of(known, isWrittenOfBlock))
        plan.strayWrites.add(
            {.block = block.seen(), .offset = address - block.data, .afterFree = false, .inMoat = true});
    page.isWritten = true;
    return mprotect(start, pageBytes(), PROT_READ | PROT_WRITE) == 0;
}

void FarPages::closeThoseOf(const Block& block, bool writtenToo) {
    for (std::size_t index = count_; index-- > 0;) {
        if (pages_[index].owner == block.data && (writtenToo || !pages_[index].isWritten)) {
            closePages({pages_[index].start, pageBytes()});
            pages_[index] = pages_[--count_];
        }
    }
}

} // namespace sleuth::heap

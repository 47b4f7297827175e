// A program that limits its own address space could map nothing more while the moats count against that.

#include "core/guest/export.h"
#include "core/guest/heap/placement.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

/// The plain and the 64-bit structures are the same on the machines that have room for moats.
template <typename Limit>
int changeLimit(pid_t process, int resource, const Limit* limit, Limit* old) {
    static_assert(sizeof(Limit) == sizeof(rlimit64));
    const auto result = static_cast<int>(syscall(SYS_prlimit64, process, resource, limit, old));
    if (result == 0 && resource == RLIMIT_AS && limit && limit->rlim_cur != RLIM_INFINITY &&
        (process == 0 || process == getpid()))
        sleuth::heap::abandonMoats();
    return result;
}

} // namespace

SLEUTH_EXPORT int setrlimit(__rlimit_resource_t resource, const rlimit* limit) noexcept {
    return changeLimit<rlimit>(0, resource, limit, nullptr);
}

SLEUTH_EXPORT int setrlimit64(__rlimit_resource_t resource, const rlimit64* limit) noexcept {
    return changeLimit<rlimit64>(0, resource, limit, nullptr);
}

SLEUTH_EXPORT int prlimit(pid_t process, __rlimit_resource resource, const rlimit* limit, rlimit* old) noexcept {
    return changeLimit(process, resource, limit, old);
}

SLEUTH_EXPORT int prlimit64(pid_t process, __rlimit_resource resource, const rlimit64* limit, rlimit64* old) noexcept {
    return changeLimit(process, resource, limit, old);
}

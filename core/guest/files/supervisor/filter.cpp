#include "core/guest/files/supervisor/filter.h"

#include "core/guest/files/supervisor/calls.h"

#include <cstddef>
#include <linux/audit.h>
#include <linux/filter.h>
#include <sys/prctl.h>

namespace sleuth::files::supervisor {
namespace {

// Zero where kernel::call cannot mark its calls.
#if defined(__x86_64__)
constexpr uint32_t ownArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__AARCH64EL__)
constexpr uint32_t ownArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t ownArchitecture = 0;
#endif

// A signal cannot interrupt a call that the supervisor has begun, so none is made twice. Newer than some headers.
constexpr unsigned waitsUninterrupted = 1U << 5;

constexpr uint32_t lowHalfOfArgument(size_t index) {
    return offsetof(seccomp_data, args) + index * sizeof(uint64_t);
}

class Rules {
public:
    void load(uint32_t offset) { add(BPF_LD | BPF_W | BPF_ABS, offset); }
    void give(uint32_t action) { add(BPF_RET | BPF_K, action); }
    void skipIf(uint32_t value, uint8_t count) { add(BPF_JMP | BPF_JEQ | BPF_K, value, count, 0); }
    void skipUnless(uint32_t value, uint8_t count) { add(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count); }
    void skipUnlessSet(uint32_t bits, uint8_t count) { add(BPF_JMP | BPF_JSET | BPF_K, bits, 0, count); }

    std::array<sock_filter, 256> steps{};
    unsigned short size = 0;

private:
    void add(uint16_t code, uint32_t value, uint8_t ifSo = 0, uint8_t otherwise = 0) {
        steps[size++] = {code, ifSo, otherwise, value};
    }
};

// Calls that are not listed are allowed by their number alone, which the kernel caches.
Rules makeRules() {
    Rules rules;
    rules.load(offsetof(seccomp_data, arch));
    rules.skipIf(ownArchitecture, 1);
    rules.give(SECCOMP_RET_ALLOW);
    rules.load(offsetof(seccomp_data, nr));
    // No filter sees what goes through io_uring. Libraries fall back on plain calls, as they must in Docker.
    rules.skipUnless(SYS_io_uring_setup, 1);
    rules.give(SECCOMP_RET_ERRNO | ENOSYS);
    // These are how libc asks about an open file.
    for (const auto& [number, flags] : {std::pair(SYS_newfstatat, 3), std::pair(SYS_statx, 2)}) {
        rules.skipUnless(number, 4);
        rules.load(lowHalfOfArgument(flags));
        rules.skipUnlessSet(AT_EMPTY_PATH, 1);
        rules.give(SECCOMP_RET_ALLOW);
        rules.load(offsetof(seccomp_data, nr));
    }
    size_t left = servedCalls.size();
    for (const long number : servedCalls)
        rules.skipIf(number, left--);
    rules.give(SECCOMP_RET_ALLOW);
    rules.load(lowHalfOfArgument(5));
    rules.skipUnless(static_cast<uint32_t>(kernel::ownCallMark), 3);
    rules.load(lowHalfOfArgument(5) + sizeof(uint32_t));
    rules.skipUnless(kernel::ownCallMark >> 32, 1);
    rules.give(SECCOMP_RET_ALLOW);
    rules.give(SECCOMP_RET_USER_NOTIF);
    return rules;
}

} // namespace

bool canFilter() {
    const uint32_t action = SECCOMP_RET_USER_NOTIF;
    return ownArchitecture != 0 && kernel::attempt(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0;
}

long installFilter() {
    Rules rules = makeRules();
    const sock_fprog program{rules.size, rules.steps.data()};
    kernel::call(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    return kernel::call(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW | waitsUninterrupted,
                        &program);
}

} // namespace sleuth::files::supervisor

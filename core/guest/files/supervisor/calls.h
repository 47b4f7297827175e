#pragma once

#include "core/guest/files/supervisor/caller.h"

namespace sleuth::files::supervisor {

inline constexpr long fchmodat2Call = 452; // Newer than some distributions' headers.

// clang-format off
inline constexpr auto servedCalls = std::to_array<long>({
    SYS_openat, SYS_openat2, SYS_getdents64, SYS_chdir, SYS_execve,
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_mkdirat, SYS_mknodat, SYS_symlinkat, SYS_linkat, SYS_unlinkat, SYS_renameat, SYS_renameat2,
    SYS_truncate, SYS_fchmod, SYS_fchmodat, fchmodat2Call, SYS_fchown, SYS_fchownat, SYS_utimensat,
#ifdef SYS_open
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_mknod, SYS_symlink, SYS_link,
    SYS_unlink, SYS_rmdir, SYS_rename, SYS_chmod, SYS_chown, SYS_lchown,
#endif
});
// clang-format on

// One of those calls. Its first two arguments are a folder and a path, and the rest follow the kernel's newest form.
struct Call {
    long number;
    int folder;
    uint64_t path;
    std::array<uint64_t, 3> rest;
};

Call inNewestForm(const seccomp_data& call);

void answer(const Caller& caller);

} // namespace sleuth::files::supervisor

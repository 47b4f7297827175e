#include "core/guest/files/supervisor/calls.h"

namespace sleuth::files::supervisor {

Call inNewestForm(const seccomp_data& call) {
    const auto& [first, second, third, fourth, fifth, unused] = call.args;
    const int folder = static_cast<int>(first);
    [[maybe_unused]] constexpr auto here = static_cast<uint64_t>(AT_FDCWD);
    switch (call.nr) {
    case SYS_chdir:
    case SYS_execve:
    case SYS_statfs:
    case SYS_truncate:
        return {call.nr, AT_FDCWD, first, {second}};
    case SYS_getdents64:
        return {call.nr, folder, 0, {second, third}};
    case SYS_symlinkat:
        return {call.nr, static_cast<int>(second), third, {first}};
    case SYS_faccessat:
        return {SYS_faccessat2, folder, second, {third}};
    case SYS_renameat:
        return {SYS_renameat2, folder, second, {third, fourth}};
    case SYS_fchmodat:
        return {fchmodat2Call, folder, second, {third}};
    case SYS_fchmod:
        return {fchmodat2Call, folder, 0, {second}};
    case SYS_fchown:
        return {SYS_fchownat, folder, 0, {second, third}};
#ifdef SYS_open
    case SYS_open:
        return {SYS_openat, AT_FDCWD, first, {second, third}};
    case SYS_creat:
        return {SYS_openat, AT_FDCWD, first, {O_WRONLY | O_CREAT | O_TRUNC, second}};
    case SYS_stat:
        return {SYS_newfstatat, AT_FDCWD, first, {second}};
    case SYS_lstat:
        return {SYS_newfstatat, AT_FDCWD, first, {second, AT_SYMLINK_NOFOLLOW}};
    case SYS_access:
        return {SYS_faccessat2, AT_FDCWD, first, {second}};
    case SYS_readlink:
        return {SYS_readlinkat, AT_FDCWD, first, {second, third}};
    case SYS_mkdir:
        return {SYS_mkdirat, AT_FDCWD, first, {second}};
    case SYS_mknod:
        return {SYS_mknodat, AT_FDCWD, first, {second, third}};
    case SYS_symlink:
        return {SYS_symlinkat, AT_FDCWD, second, {first}};
    case SYS_link:
        return {SYS_linkat, AT_FDCWD, first, {here, second}};
    case SYS_unlink:
        return {SYS_unlinkat, AT_FDCWD, first, {}};
    case SYS_rmdir:
        return {SYS_unlinkat, AT_FDCWD, first, {AT_REMOVEDIR}};
    case SYS_rename:
        return {SYS_renameat2, AT_FDCWD, first, {here, second}};
    case SYS_chmod:
        return {fchmodat2Call, AT_FDCWD, first, {second}};
    case SYS_chown:
        return {SYS_fchownat, AT_FDCWD, first, {second, third}};
    case SYS_lchown:
        return {SYS_fchownat, AT_FDCWD, first, {second, third, AT_SYMLINK_NOFOLLOW}};
#endif
    default:
        return {call.nr, folder, second, {third, fourth, fifth}};
    }
}

} // namespace sleuth::files::supervisor

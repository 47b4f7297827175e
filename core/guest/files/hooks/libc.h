#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <initializer_list>
#include <semaphore.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#if !__GLIBC_PREREQ(2, 29) // A build for an old glibc runs on newer ones, which have it.
extern "C" int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t* actions, const char* path) noexcept;
#endif

// The hooked functions that are more than a system call, and whose real versions the hooks therefore need.
// clang-format off
#define SLEUTH_LIBC_FUNCTIONS(each) \
    each(closedir) each(connect) each(dlopen) each(execve) each(execvpe) each(faccessat) each(fchmodat) \
    each(fdopendir) each(fopen) each(freopen) each(ftw) each(getcwd) each(glob) each(mkdtemp) each(mkostemps) \
    each(nftw) each(pathconf) each(posix_spawn) each(posix_spawnp) \
    each(posix_spawn_file_actions_addchdir_np) each(posix_spawn_file_actions_addopen) each(readdir) each(realpath) \
    each(rewinddir) each(scandirat) each(seekdir) each(sem_close) each(sem_open) each(sem_unlink) each(sendto) \
    each(shm_open) each(shm_unlink) each(statvfs) each(telldir) each(tmpfile)
// clang-format on

namespace sleuth::files::libc {

inline void* find(std::atomic<void*>& address, const char* name) {
    // A wrapper may have preloaded libc before us.
    for (void* where : {RTLD_NEXT, RTLD_DEFAULT})
        if (address.load(std::memory_order_relaxed) == nullptr)
            address.store(dlsym(where, name), std::memory_order_relaxed);
    return address.load(std::memory_order_relaxed);
}

#define SLEUTH_DEFINE_REAL(name)                                                                                       \
    inline std::atomic<void*> name##Address;                                                                           \
    template <typename... Arguments>                                                                                   \
    [[gnu::always_inline]] inline auto name(Arguments... arguments) {                                                  \
        return reinterpret_cast<decltype(&::name)>(find(name##Address, #name))(arguments...);                          \
    }
SLEUTH_LIBC_FUNCTIONS(SLEUTH_DEFINE_REAL)
#undef SLEUTH_DEFINE_REAL

} // namespace sleuth::files::libc

#pragma once

#include "core/guest/files/path.h"

#include <cerrno>
#include <cstdio>
#include <ctime>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <type_traits>
#include <unistd.h>

// The real file system. Calling libc instead would lead straight back into this library's hooks.
namespace sleuth::files::kernel {

static_assert(sizeof(long) == 8, "libc's structures match the kernel's, and their 64 forms, only on 64-bit systems");

// As a sixth argument, which no file call has, it keeps a call from going to the supervisor. It must never be left in
// the register or on the stack, where the program's next call could pick it up.
inline constexpr uint64_t ownCallMark = 0x736C657574684F4B;

inline long callUnmarked(long number, const std::array<long, 6>& words) {
    const int saved = errno;
    const long result = syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    const long answer = result == -1 ? -errno : result;
    errno = saved;
    return answer;
}

inline long callMarked(long number, const std::array<long, 6>& words) {
#if defined(__x86_64__)
    asm volatile("mov %4, %%r10; mov %5, %%r8; movabs %6, %%r9; syscall; xor %%r9d, %%r9d"
                 : "+a"(number)
                 : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(words[3]), "r"(words[4]), "i"(ownCallMark)
                 : "rcx", "r8", "r9", "r10", "r11", "cc", "memory");
    return number;
#elif defined(__AARCH64EL__)
    long result = 0;
    asm volatile("mov x8, %1; mov x0, %2; mov x1, %3; mov x2, %4; mov x3, %5; mov x4, %6; ldr x5, =%c7; svc 0\n"
                 "mov x5, xzr; mov %0, x0"
                 : "=r"(result)
                 : "r"(number), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), "r"(words[4]),
                   "i"(ownCallMark)
                 : "x0", "x1", "x2", "x3", "x4", "x5", "x8", "memory");
    return result;
#else
    return callUnmarked(number, words);
#endif
}

// Returns the result or a negated errno, and leaves the program's errno alone.
template <typename... Arguments>
long call(long number, Arguments... arguments) {
    [[maybe_unused]] const auto wordOf = []<typename Argument>(Argument argument) {
        if constexpr (std::is_integral_v<Argument> || std::is_enum_v<Argument>)
            return static_cast<long>(argument);
        else
            return reinterpret_cast<long>(argument);
    };
    const std::array<long, 6> words{wordOf(arguments)...};
    return sizeof...(arguments) < words.size() ? callMarked(number, words) : callUnmarked(number, words);
}

// Returns 0 or an errno, like every function in this library whose int result is not described otherwise.
template <typename... Arguments>
int attempt(long number, Arguments... arguments) {
    const long result = call(number, arguments...);
    return result < 0 ? static_cast<int>(-result) : 0;
}

inline int status(const char* path, struct stat& result, int flags = AT_SYMLINK_NOFOLLOW) {
    return attempt(SYS_newfstatat, AT_FDCWD, path, &result, flags);
}

inline bool exists(const char* path) {
    struct stat ignored;
    return status(path, ignored) == 0;
}

inline int access(const char* path, int mode) {
    return attempt(SYS_faccessat, AT_FDCWD, path, mode);
}

inline int unlink(const char* path, int flags = 0) {
    return attempt(SYS_unlinkat, AT_FDCWD, path, flags);
}

inline int readLink(const char* path, Path& target) {
    return target.fillWith([&](char* text, size_t size) { return call(SYS_readlinkat, AT_FDCWD, path, text, size); });
}

inline int workingDirectory(Path& result) {
    return result.fillWith([](char* text, size_t size) {
        const long sizeWithEnd = call(SYS_getcwd, text, size);
        return sizeWithEnd < 0 ? sizeWithEnd : sizeWithEnd - 1;
    });
}

// Succeeds if the folder is already there, since the processes of a run race to make the same ones.
inline int makePrivateFolder(const char* path) {
    const int error = attempt(SYS_mkdirat, AT_FDCWD, path, S_IRWXU);
    if (error == 0)
        return attempt(SYS_fchmodat, AT_FDCWD, path, S_IRWXU); // Whatever the program's umask.
    return error == EEXIST ? 0 : error;
}

// Moves `from` to `to` unless that name is taken. Falls back on a link, because NFS lacks RENAME_NOREPLACE.
inline int publish(const char* from, const char* to) {
    int error = attempt(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
    if (error == EINVAL || error == ENOSYS)
        error = attempt(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to, 0);
    unlink(from);
    return error;
}

inline uint64_t randomNumber() {
    uint64_t number = 0;
    if (call(SYS_getrandom, &number, sizeof number, 0) == sizeof number)
        return number;
    timespec now{};
    call(SYS_clock_gettime, CLOCK_REALTIME, &now);
    return (call(SYS_gettid) << 40) ^ (now.tv_sec << 30) ^ now.tv_nsec;
}

// The name under which /proc shows an open file.
class DescriptorLink {
public:
    static constexpr std::string_view folder = "/proc/self/fd/";
    explicit DescriptorLink(int descriptor) {
        std::to_chars(text.data() + folder.copy(text.data(), folder.size()), text.end() - 1, descriptor);
    }
    const char* cString() const { return text.data(); }

private:
    std::array<char, 32> text{};
};

class Descriptor {
public:
    explicit Descriptor(long resultOfCall) : result(static_cast<int>(resultOfCall)) {}
    Descriptor(const char* path, int flags, mode_t mode = 0)
        : Descriptor(call(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, mode)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (result >= 0)
            call(SYS_close, result);
    }

    int number() const { return result; }
    int error() const { return result < 0 ? -result : 0; }

private:
    int result;
};

} // namespace sleuth::files::kernel

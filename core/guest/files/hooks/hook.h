#pragma once

#include "core/guest/files/hooks/libc.h"
#include "core/guest/files/kernel.h"
#include "core/guest/files/location.h"
#include "core/guest/files/view.h"

#include <type_traits>

#define SLEUTH_HOOK extern "C" [[gnu::visibility("default")]]

// A second name for a hook in the same file, such as its 64 form.
#define SLEUTH_ALIAS(alias, hook) asm(".globl " #alias "\n.type " #alias ", %function\n.set " #alias ", " #hook)

// How libc's fortified functions end a program whose buffer is too small.
extern "C" [[noreturn]] void __chk_fail();

namespace sleuth::files {

// Fails the way libc does.
template <typename Result = int>
Result fail(int error) {
    errno = error;
    if constexpr (std::is_pointer_v<Result>)
        return nullptr;
    else
        return -1;
}

inline int finish(int error) {
    return error == 0 ? 0 : fail(error);
}

// A system call with libc's way of failing.
template <typename... Arguments>
int systemCall(long number, Arguments... arguments) {
    const long result = kernel::call(number, arguments...);
    return result < 0 ? fail(static_cast<int>(-result)) : static_cast<int>(result);
}

inline LastLink lastLinkFor(int flags) {
    return (flags & AT_SYMLINK_NOFOLLOW) != 0 ? LastLink::Keep : LastLink::Follow;
}

// An empty path is an error or means the descriptor itself. The kernel knows which.
inline bool isName(const char* path) {
    return path != nullptr && path[0] != '\0';
}

// Runs use(folder, path), a call that changes nothing, on the file that the view shows at `path`.
template <typename Use>
auto inspect(int folder, const char* path, LastLink lastLink, Use use) {
    if (!view::differsFromDisk() || !isName(path))
        return use(folder, path);
    Location location;
    if (const int error = location.resolveExisting(folder, path, lastLink))
        return fail<decltype(use(folder, path))>(error);
    return use(folder, location.diverted ? location.actual() : path);
}

template <typename Use>
auto inspect(const char* path, LastLink lastLink, Use use) {
    return inspect(AT_FDCWD, path, lastLink, [&](int, const char* actual) { return use(actual); });
}

} // namespace sleuth::files

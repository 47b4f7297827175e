// Starting programs and loading libraries, which the run may have written itself.
#include "core/guest/files/hooks/hook.h"

#include <algorithm>
#include <alloca.h>
#include <cstdarg>

namespace sleuth::files {
namespace {

constexpr std::string_view preloadPrefix = "LD_PRELOAD=";

// Found at load time, since dladdr takes a lock that is not safe after vfork.
const char* ownFile = nullptr;

[[gnu::constructor]] void findOwnFile() {
    Dl_info info{};
    if (dladdr(static_cast<void*>(&ownFile), &info) != 0)
        ownFile = info.dli_fname;
}

// A child that is given an environment of its own, as by subprocess.run(env=...), must still get the view.
template <typename Start>
int withViewVariables(char* const* environment, Start start) {
    if (!view::isActive() || ownFile == nullptr)
        return start(environment);
    view::admitSupervisor();
    size_t count = 0;
    while (environment != nullptr && environment[count] != nullptr)
        ++count;
    const Path folder(view::folderVariable, "=", view::folder());
    const Path workspace(view::workspaceVariable, "=", view::workspace());
    Path preload(preloadPrefix, ownFile);
    std::array<const Path*, 3> missing{&folder, &workspace, &preload};
    auto** entries = static_cast<const char**>(alloca((count + missing.size() + 1) * sizeof(char*)));
    size_t size = 0;
    for (size_t index = 0; index < count; ++index) {
        const std::string_view entry = environment[index];
        if (entry.starts_with(preloadPrefix) && entry.find(ownFile) == std::string_view::npos) {
            preload.shorten(0);
            preload.append(entry).append(":").append(ownFile);
            continue;
        }
        entries[size++] = environment[index];
        for (const Path*& variable : missing)
            if (variable != nullptr && entry.starts_with(variable->view().substr(0, variable->view().find('=') + 1)))
                variable = nullptr;
    }
    for (const Path* variable : missing)
        if (variable != nullptr)
            entries[size++] = variable->cString();
    entries[size] = nullptr;
    return start(const_cast<char* const*>(entries));
}

int searchPath(const char* name, Path& program) {
    const char* variable = std::getenv("PATH");
    const std::string_view folders = variable != nullptr ? variable : "/bin:/usr/bin";
    int error = ENOENT;
    for (size_t start = 0; start <= folders.size();) {
        const size_t end = std::min(folders.find(':', start), folders.size());
        program.shorten(0);
        program.append(end == start ? "." : folders.substr(start, end - start)).appendName(name);
        struct stat status;
        if (::stat(program.cString(), &status) == 0) {
            if (S_ISREG(status.st_mode) && access(program.cString(), X_OK) == 0)
                return 0;
            error = EACCES;
        }
        start = end + 1;
    }
    return error;
}

enum class Search { No, InPath };

// `start` takes the program's actual path and the environment, and returns an errno.
template <typename Start>
int startInView(const char* path, Search search, char* const* environment, Start start) {
    return withViewVariables(environment, [&](char* const* variables) {
        if (!view::differsFromDisk() || !isName(path))
            return start(path, variables);
        Path found;
        const bool searches = search == Search::InPath && std::strchr(path, '/') == nullptr;
        if (const int error = searches ? searchPath(path, found) : 0)
            return error;
        const char* program = searches ? found.cString() : path;
        Location location;
        const int error = location.resolveExisting(AT_FDCWD, program, LastLink::Follow);
        if (!location.diverted)
            return start(program, variables);
        return error != 0 ? error : start(location.actual(), variables);
    });
}

// Gathers the arguments of execl and its kin. `rest` is left just past their closing null.
template <typename Execute>
int withArgumentList(const char* first, va_list& rest, Execute execute) {
    va_list counting;
    va_copy(counting, rest);
    size_t count = 0;
    for (const char* argument = first; argument != nullptr; argument = va_arg(counting, const char*))
        ++count;
    va_end(counting);
    auto** arguments = static_cast<const char**>(alloca((count + 1) * sizeof(char*)));
    arguments[0] = first;
    for (size_t index = 1; index <= count; ++index)
        arguments[index] = va_arg(rest, const char*);
    return execute(const_cast<char* const*>(arguments));
}

struct Loaded {
    bool handled;
    void* library;
};

// Apart from dlopen, because its buffers would prevent the tail call there.
[[gnu::noinline]] Loaded loadIfDiverted(const char* path, int flags) {
    if (!view::differsFromDisk() || path == nullptr || std::strchr(path, '/') == nullptr ||
        std::strchr(path, '$') != nullptr)
        return {};
    Location location;
    const int error = location.resolveExisting(AT_FDCWD, path, LastLink::Follow);
    if (!location.diverted)
        return {};
    // Loading from the gap in written/ fails, and leaves a message for dlerror.
    return {true, libc::dlopen(error == 0 ? location.actual() : location.written(), flags)};
}

} // namespace

SLEUTH_HOOK int execve(const char* path, char* const* arguments, char* const* environment) noexcept {
    return fail(startInView(path, Search::No, environment, [&](const char* actual, char* const* variables) {
        libc::execve(actual, arguments, variables);
        return errno;
    }));
}

SLEUTH_HOOK int execvpe(const char* name, char* const* arguments, char* const* environment) noexcept {
    return fail(startInView(name, Search::InPath, environment, [&](const char* actual, char* const* variables) {
        libc::execvpe(actual, arguments, variables);
        return errno;
    }));
}

SLEUTH_HOOK int execv(const char* path, char* const* arguments) noexcept {
    return execve(path, arguments, environ);
}

SLEUTH_HOOK int execvp(const char* name, char* const* arguments) noexcept {
    return execvpe(name, arguments, environ);
}

SLEUTH_HOOK int execl(const char* path, const char* first, ...) noexcept {
    va_list rest;
    va_start(rest, first);
    const int result = withArgumentList(first, rest, [&](char* const* arguments) { return execv(path, arguments); });
    va_end(rest);
    return result;
}

SLEUTH_HOOK int execlp(const char* name, const char* first, ...) noexcept {
    va_list rest;
    va_start(rest, first);
    const int result = withArgumentList(first, rest, [&](char* const* arguments) { return execvp(name, arguments); });
    va_end(rest);
    return result;
}

SLEUTH_HOOK int execle(const char* path, const char* first, ...) noexcept {
    va_list rest;
    va_start(rest, first);
    const int result = withArgumentList(
        first, rest, [&](char* const* arguments) { return execve(path, arguments, va_arg(rest, char* const*)); });
    va_end(rest);
    return result;
}

SLEUTH_HOOK int posix_spawn(pid_t* process, const char* path, const posix_spawn_file_actions_t* actions,
                            const posix_spawnattr_t* settings, char* const* arguments, char* const* environment) {
    return startInView(path, Search::No, environment, [&](const char* actual, char* const* variables) {
        return libc::posix_spawn(process, actual, actions, settings, arguments, variables);
    });
}

SLEUTH_HOOK int posix_spawnp(pid_t* process, const char* name, const posix_spawn_file_actions_t* actions,
                             const posix_spawnattr_t* settings, char* const* arguments, char* const* environment) {
    return startInView(name, Search::InPath, environment, [&](const char* actual, char* const* variables) {
        return libc::posix_spawnp(process, actual, actions, settings, arguments, variables);
    });
}

SLEUTH_HOOK void* dlopen(const char* path, int flags) noexcept {
    const Loaded loaded = loadIfDiverted(path, flags);
    if (loaded.handled)
        return loaded.library;
    // Must stay a tail call: the loader picks the RUNPATH to search by the return address.
    return libc::dlopen(path, flags);
}

} // namespace sleuth::files

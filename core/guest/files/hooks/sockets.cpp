// Sockets; ports.h has the rules for TCP. A Unix socket's address holds 108 bytes, too few for a path in written/, so
// the kernel is given short aliases that lead through /proc/self/fd.
#include "core/guest/files/changes.h"
#include "core/guest/files/hooks/hook.h"
#include "core/guest/files/ports.h"

#include <algorithm>
#include <cstddef>
#include <sys/un.h>

namespace sleuth::files {
namespace {

constexpr std::string_view aliasTag = "/tensorsleuth-socket-";
constexpr size_t pathOffset = offsetof(sockaddr_un, sun_path);

// Empty for other families, and for abstract and unnamed sockets.
std::string_view pathOf(const sockaddr* address, socklen_t size) {
    if (address == nullptr || size <= pathOffset || size > sizeof(sockaddr_un) || address->sa_family != AF_UNIX)
        return {};
    const char* path = reinterpret_cast<const sockaddr_un*>(address)->sun_path;
    return {path, strnlen(path, size - pathOffset)};
}

struct Address {
    explicit Address(std::string_view path)
        : size(std::min(pathOffset + path.copy(data.sun_path, sizeof data.sun_path) + 1, sizeof data)) {}
    const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&data); }

    sockaddr_un data{AF_UNIX};
    socklen_t size;
};

// The kernel remembers the alias that a socket was bound to. A link in scratch/ remembers the name that was meant.
bool nameBehindAlias(std::string_view alias, Path& name) {
    const size_t tag = alias.find(aliasTag);
    if (!alias.starts_with(kernel::DescriptorLink::folder) || tag == std::string_view::npos)
        return false;
    return kernel::readLink(Path(view::folder(), "/scratch", alias.substr(tag)).append(".name").cString(), name) == 0;
}

int bindInWritten(int socket, const Path& name, const Location& location) {
    Path draft(view::folder(), "/scratch");
    const kernel::Descriptor scratch(draft.cString(), O_PATH);
    if (scratch.error() != 0)
        return scratch.error();
    const size_t scratchSize = draft.size();
    const std::string_view leaf =
        draft.append(aliasTag).appendNumber(kernel::randomNumber()).view().substr(scratchSize);
    const Address alias(Path(kernel::DescriptorLink(scratch.number()).cString(), leaf).view());
    if (const int error =
            kernel::attempt(SYS_symlinkat, name.cString(), AT_FDCWD, Path(draft.view(), ".name").cString()))
        return error;
    if (const int error = kernel::attempt(SYS_bind, socket, alias.get(), alias.size))
        return error;
    return kernel::publish(draft.cString(), location.written());
}

template <typename Reach>
auto reachInView(const sockaddr* address, socklen_t size, Reach reach) {
    using Result = decltype(reach(address, size));
    const std::string_view given = pathOf(address, size);
    if (given.empty() || !view::differsFromDisk())
        return reach(address, size);
    Path name;
    const bool isAlias = nameBehindAlias(given, name); // What recvfrom reports, and a reply is sent to.
    Location location;
    if (const int error =
            location.resolveExisting(AT_FDCWD, (isAlias ? name : name.append(given)).cString(), LastLink::Follow))
        return fail<Result>(error);
    if (!location.diverted && !isAlias)
        return reach(address, size);
    const kernel::Descriptor file(location.actual(), O_PATH);
    if (file.error() != 0)
        return fail<Result>(file.error());
    const Address alias(kernel::DescriptorLink(file.number()).cString());
    return reach(alias.get(), alias.size);
}

// Python's multiprocessing and gloo hand the answer to other processes, to connect to.
int askName(long call, int socket, sockaddr* result, socklen_t* size) {
    sockaddr_storage storage{};
    auto* bound = reinterpret_cast<sockaddr*>(&storage);
    socklen_t boundSize = sizeof storage;
    if (!view::isActive() || result == nullptr || size == nullptr ||
        kernel::attempt(call, socket, bound, &boundSize) != 0)
        return systemCall(call, socket, result, size);
    const auto answer = [&](const auto& meant) {
        std::memcpy(result, meant.get(), std::min(*size, meant.size));
        *size = meant.size;
        return 0;
    };
    if (const ports::Endpoint actual(bound, boundSize); ports::applyTo(socket, actual))
        return answer(ports::asAsked(actual));
    Path name;
    return nameBehindAlias(pathOf(bound, boundSize), name) ? answer(Address(name.view()))
                                                           : systemCall(call, socket, result, size);
}

} // namespace

SLEUTH_HOOK int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
    if (const ports::Endpoint asked(address, size); ports::applyTo(socket, asked))
        return finish(ports::bind(socket, asked));
    const Path name(pathOf(address, size));
    if (name.size() == 0 || !view::isActive())
        return systemCall(SYS_bind, socket, address, size);
    Location location;
    int error = prepareNewEntry(location, AT_FDCWD, name.cString());
    if (error == 0 && location.isExempt())
        return systemCall(SYS_bind, socket, address, size);
    if (error == 0)
        error = bindInWritten(socket, name, location);
    return finish(error == EEXIST ? EADDRINUSE : error);
}

SLEUTH_HOOK int connect(int socket, const sockaddr* address, socklen_t size) {
    if (const ports::Endpoint asked(address, size); ports::applyTo(socket, asked))
        return libc::connect(socket, ports::destinationFor(asked).get(), size);
    return reachInView(address, size, [&](const sockaddr* actual, socklen_t actualSize) {
        return libc::connect(socket, actual, actualSize);
    });
}

SLEUTH_HOOK ssize_t sendto(int socket, const void* data, size_t dataSize, int flags, const sockaddr* address,
                           socklen_t size) {
    return reachInView(address, size, [&](const sockaddr* actual, socklen_t actualSize) {
        return libc::sendto(socket, data, dataSize, flags, actual, actualSize);
    });
}

SLEUTH_HOOK int getsockname(int socket, sockaddr* result, socklen_t* size) noexcept {
    return askName(SYS_getsockname, socket, result, size);
}

SLEUTH_HOOK int getpeername(int socket, sockaddr* result, socklen_t* size) noexcept {
    return askName(SYS_getpeername, socket, result, size);
}

} // namespace sleuth::files

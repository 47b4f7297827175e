#include "core/guest/files/ports.h"

#include "core/guest/files/hindrances.h"
#include "core/guest/files/kernel.h"
#include "core/guest/files/view.h"

#include <cstddef>
#include <netinet/in.h>

namespace sleuth::files::ports {
namespace {

// For a program that takes any port, so that what it prints of it repeats. The kernel's own range ends at 60999.
constexpr unsigned firstUnaskedPort = 61713;
constexpr unsigned lastPort = 65535;

static_assert(offsetof(sockaddr_in, sin_port) == offsetof(sockaddr_in6, sin6_port));

// An IPv4 address is given in its IPv6 form, and either family's wildcard as zeros.
using Host = std::array<uint64_t, 2>;

Host hostOf(const Endpoint& endpoint) {
    in6_addr address{};
    if (endpoint.storage.ss_family == AF_INET6) {
        address = reinterpret_cast<const sockaddr_in6&>(endpoint.storage).sin6_addr;
    } else if (const in_addr_t old = reinterpret_cast<const sockaddr_in&>(endpoint.storage).sin_addr.s_addr; old != 0) {
        address.s6_addr32[2] = htonl(0xFFFF);
        address.s6_addr32[3] = old;
    }
    Host host{};
    std::memcpy(host.data(), &address, sizeof address);
    return host;
}

Path recordOf(std::string_view kind, unsigned port) {
    return Path(view::folder(), "/ports/", kind).appendNumber(port);
}

Path claimOf(std::string_view root, unsigned port, const Host& host) {
    return Path(root, "/ports/").appendNumber(port).append("-").appendNumber(host[0]).append("-").appendNumber(host[1]);
}

// A link is made at once with its contents, and only by the first of the processes that race for it.
int writeRecord(const Path& record, unsigned port) {
    kernel::makePrivateFolder(Path(parentOf(record.view())).cString());
    return kernel::attempt(SYS_symlinkat, Path().appendNumber(port).cString(), AT_FDCWD, record.cString());
}

// 0 if there is none.
unsigned readRecord(const Path& record) {
    Path text;
    unsigned port = 0;
    if (kernel::readLink(record.cString(), text) == 0)
        std::from_chars(text.view().data(), text.view().data() + text.size(), port);
    return port;
}

// Binds to a port of the kernel's choice. Returns it, or a negated errno.
long bindAnywhere(int socket, const Endpoint& endpoint) {
    Endpoint bound = endpoint.withPort(0);
    int error = kernel::attempt(SYS_bind, socket, bound.get(), bound.size);
    if (error == 0)
        error = kernel::attempt(SYS_getsockname, socket, &bound.storage, &bound.size);
    return error != 0 ? -error : static_cast<long>(bound.port());
}

// Fails for an address of another machine.
long freePortAt(const Endpoint& endpoint) {
    const kernel::Descriptor trial(kernel::call(SYS_socket, endpoint.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    return trial.error() != 0 ? -trial.error() : bindAnywhere(trial.number(), endpoint);
}

bool isClaimed(std::string_view root, const Endpoint& asked) {
    const auto isClaimedOn = [&](const Host& host) {
        return kernel::exists(claimOf(root, asked.port(), host).cString());
    };
    if (isClaimedOn(hostOf(asked)))
        return true;
    if (hostOf(asked) != Host{})
        return isClaimedOn({}) && freePortAt(asked) > 0;
    // A connection to the wildcard goes to the loopback address.
    Endpoint loopback = asked;
    if (asked.storage.ss_family == AF_INET6)
        reinterpret_cast<sockaddr_in6&>(loopback.storage).sin6_addr = in6addr_loopback;
    else
        reinterpret_cast<sockaddr_in&>(loopback.storage).sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return isClaimedOn(hostOf(loopback));
}

void noteBinding(const Endpoint& asked, unsigned actual) {
    const Path reverse = recordOf("actual-", actual);
    if (readRecord(reverse) != asked.port())
        kernel::unlink(reverse.cString());
    writeRecord(reverse, asked.port());
    writeRecord(claimOf(view::folder(), asked.port(), hostOf(asked)), actual);
}

int bindUnasked(int socket, const Endpoint& asked) {
    const long actual = bindAnywhere(socket, asked);
    if (actual <= 0) // With IP_BIND_ADDRESS_NO_PORT there is none yet.
        return static_cast<int>(-actual);
    unsigned shown = firstUnaskedPort;
    while (shown <= lastPort && writeRecord(recordOf("asked-", shown), actual) != 0)
        ++shown;
    noteBinding(asked.withPort(shown <= lastPort ? shown : actual), actual);
    return 0;
}

} // namespace

Endpoint::Endpoint(const sockaddr* address, socklen_t addressSize) {
    if (address == nullptr || addressSize < sizeof(sockaddr_in) || addressSize > sizeof storage ||
        (address->sa_family != AF_INET && address->sa_family != AF_INET6))
        return;
    size = addressSize;
    std::memcpy(&storage, address, size);
}

unsigned Endpoint::port() const {
    return ntohs(reinterpret_cast<const sockaddr_in&>(storage).sin_port);
}

Endpoint Endpoint::withPort(unsigned number) const {
    Endpoint changed = *this;
    reinterpret_cast<sockaddr_in&>(changed.storage).sin_port = htons(number);
    return changed;
}

bool applyTo(int socket, const Endpoint& endpoint) {
    int type = 0;
    socklen_t size = sizeof type;
    return !endpoint.isEmpty() && view::isActive() &&
           kernel::attempt(SYS_getsockopt, socket, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

int bind(int socket, const Endpoint& asked) {
    if (asked.port() == 0)
        return bindUnasked(socket, asked);
    // A number keeps its port for the whole run, so that a second bind fails where it would have.
    const Path record = recordOf("asked-", asked.port());
    if (readRecord(record) == 0) {
        const long free = freePortAt(asked);
        if (const int error = free < 0 ? static_cast<int>(-free) : writeRecord(record, free); error && error != EEXIST)
            return error;
    }
    const Endpoint actual = asked.withPort(readRecord(record));
    if (const int error = kernel::attempt(SYS_bind, socket, actual.get(), actual.size))
        return error;
    noteBinding(asked, actual.port());
    view::noteHindrance(hindrance::ownPort);
    writeRecord(claimOf(view::workspace(), asked.port(), hostOf(asked)), actual.port());
    return 0;
}

Endpoint destinationFor(const Endpoint& asked) {
    if (isClaimed(view::folder(), asked)) {
        const unsigned actual = readRecord(recordOf("asked-", asked.port()));
        return actual != 0 ? asked.withPort(actual) : asked;
    }
    // A rank that comes before its server must not reach a stranger who has the real port. Port 0 refuses everyone.
    return isClaimed(view::workspace(), asked) ? asked.withPort(0) : asked;
}

Endpoint asAsked(const Endpoint& actual) {
    const Endpoint asked = actual.withPort(readRecord(recordOf("actual-", actual.port())));
    return asked.port() != 0 && isClaimed(view::folder(), asked) ? asked : actual;
}

} // namespace sleuth::files::ports

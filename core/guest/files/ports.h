#pragma once

#include <sys/socket.h>

// Gives a run TCP ports of its own, so that parallel runs cannot meet. The program deals in the numbers that it asked
// for, and the kernel in others.
//
//   <folder>/ports/asked-N    a link to the kernel's number for N
//   <folder>/ports/actual-N   the reverse
//   <folder>/ports/N-HOST     the run has bound N on that address
//   <workspace>/ports/N-HOST  some run has, so this one will too
namespace sleuth::files::ports {

// An IPv4 or IPv6 address with its port, or else empty.
class Endpoint {
public:
    Endpoint(const sockaddr* address, socklen_t addressSize);

    bool isEmpty() const { return size == 0; }
    const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
    unsigned port() const;
    Endpoint withPort(unsigned number) const;

    sockaddr_storage storage{};
    socklen_t size = 0;
};

bool applyTo(int socket, const Endpoint& endpoint);

int bind(int socket, const Endpoint& asked);

// Where a connection really goes. Unchanged unless the run's own port is meant.
Endpoint destinationFor(const Endpoint& asked);

// What the program knows an address from the kernel as.
Endpoint asAsked(const Endpoint& actual);

} // namespace sleuth::files::ports

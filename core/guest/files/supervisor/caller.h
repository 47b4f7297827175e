#pragma once

#include "core/guest/files/kernel.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

namespace sleuth::files::supervisor {

// A thread of the run that waits in a system call. Exactly one of pass, give and giveDescriptor lets it go on.
class Caller {
public:
    Caller(int filterListener, const seccomp_notif& notification) : listener(filterListener), request(notification) {}

    int thread() const { return static_cast<int>(request.pid); }
    const seccomp_data& call() const { return request.data; }

    int read(uint64_t address, void* buffer, size_t size) const;
    int readPath(uint64_t address, Path& path) const;
    int write(uint64_t address, const void* buffer, size_t size) const;

    // Its working directory, or one of its open files, as the supervisor can open it.
    Path linkTo(int descriptor) const;
    // A number in one of its files in /proc, such as the line "Umask:" of "status".
    long numberIn(const Path& file, std::string_view label, int base) const;

    // Has the kernel make the call as it is.
    void pass() const;
    // A result or a negated errno.
    void give(long result) const;
    void giveDescriptor(int own, bool closesOnExec) const;
    int replaceDescriptor(int theirs, int own, bool closesOnExec) const;

private:
    int listener;
    seccomp_notif request;
};

} // namespace sleuth::files::supervisor

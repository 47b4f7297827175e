#include "core/guest/files/supervisor/caller.h"

#include <cstdlib>
#include <sys/uio.h>

namespace sleuth::files::supervisor {
namespace {

// Returns how many bytes were moved, which stops short at memory that is not mapped, or a negated errno.
long transfer(long call, int thread, uint64_t address, const void* buffer, size_t size) {
    const iovec ours{const_cast<void*>(buffer), size};
    const iovec theirs{reinterpret_cast<void*>(address), size};
    return kernel::call(call, thread, &ours, 1L, &theirs, 1L, 0L);
}

int errorUnlessWhole(long moved, size_t size) {
    return moved < 0 ? static_cast<int>(-moved) : static_cast<size_t>(moved) == size ? 0 : EFAULT;
}

} // namespace

int Caller::read(uint64_t address, void* buffer, size_t size) const {
    return errorUnlessWhole(transfer(SYS_process_vm_readv, thread(), address, buffer, size), size);
}

int Caller::write(uint64_t address, const void* buffer, size_t size) const {
    return errorUnlessWhole(transfer(SYS_process_vm_writev, thread(), address, buffer, size), size);
}

int Caller::readPath(uint64_t address, Path& path) const {
    return path.fillWith([&](char* text, size_t size) {
        const long moved = transfer(SYS_process_vm_readv, thread(), address, text, size);
        const long length = moved < 0 ? 0 : static_cast<long>(strnlen(text, moved));
        return moved < 0 ? moved : length < moved ? length : -EFAULT;
    });
}

Path Caller::linkTo(int descriptor) const {
    Path link("/proc/");
    link.appendNumber(thread());
    return descriptor == AT_FDCWD ? link.append("/cwd") : link.append("/fd/").appendNumber(descriptor);
}

long Caller::numberIn(const Path& file, std::string_view label, int base) const {
    const kernel::Descriptor opened(Path("/proc/").appendNumber(thread()).appendName(file.view()).cString(), O_RDONLY);
    std::array<char, 256> start{};
    kernel::call(SYS_read, opened.number(), start.data(), start.size() - 1);
    const size_t place = std::string_view(start.data()).find(label);
    return place == std::string_view::npos ? 0 : std::strtol(&start[place + label.size()], nullptr, base);
}

void Caller::pass() const {
    const seccomp_notif_resp response{.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    kernel::call(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void Caller::give(long result) const {
    const seccomp_notif_resp response{request.id, result < 0 ? 0 : result, result < 0 ? static_cast<int>(result) : 0};
    kernel::call(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void Caller::giveDescriptor(int own, bool closesOnExec) const {
    const seccomp_notif_addfd gift{request.id, 0, static_cast<uint32_t>(own), 0, closesOnExec ? O_CLOEXEC : 0U};
    give(kernel::call(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift));
}

int Caller::replaceDescriptor(int theirs, int own, bool closesOnExec) const {
    const seccomp_notif_addfd gift{request.id, SECCOMP_ADDFD_FLAG_SETFD, static_cast<uint32_t>(own),
                                   static_cast<uint32_t>(theirs), closesOnExec ? O_CLOEXEC : 0U};
    return kernel::attempt(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
}

} // namespace sleuth::files::supervisor

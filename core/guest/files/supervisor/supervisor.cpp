#include "core/guest/files/supervisor/supervisor.h"

#include "core/guest/files/hooks/hook.h"
#include "core/guest/files/supervisor/calls.h"
#include "core/guest/files/supervisor/filter.h"

#include <csignal>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace sleuth::files::supervisor {
namespace {

// A message of one byte that carries a descriptor.
struct Parcel {
    Parcel() {
        header()->cmsg_len = CMSG_LEN(sizeof(int));
        header()->cmsg_level = SOL_SOCKET;
        header()->cmsg_type = SCM_RIGHTS;
    }
    cmsghdr* header() { return reinterpret_cast<cmsghdr*>(control.data()); }

    char byte = 0;
    iovec contents{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{.msg_iov = &contents, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
};

// The program forks and ends at once, so that the supervisor is no child which the script could find or wait for.
int spawnSupervisor(int socket) {
    Dl_info own{};
    if (dladdr(reinterpret_cast<void*>(&spawnSupervisor), &own) == 0)
        return ENOENT;
    const Path program(parentOf(own.dli_fname), "/tensorsleuth-supervisor");
    const Path folder(view::folder());
    const Path workspace(view::workspaceVariable, "=", view::workspace());
    const Path number = Path().appendNumber(socket);
    const std::array<const char*, 4> arguments{program.cString(), folder.cString(), number.cString()};
    const std::array<const char*, 2> environment{workspace.cString()};
    pid_t starter = 0;
    kernel::call(SYS_fcntl, socket, F_SETFD, 0);
    const int error =
        libc::posix_spawn(&starter, program.cString(), nullptr, nullptr, const_cast<char* const*>(arguments.data()),
                          const_cast<char* const*>(environment.data()));
    while (error == 0 && kernel::call(SYS_wait4, starter, nullptr, 0, nullptr) == -EINTR) {
    }
    return error;
}

// Returns the filter's descriptor, or -1.
int greetRun(int socket) {
    const kernel::Descriptor owned(socket);
    const pid_t own = getpid();
    Parcel parcel;
    int listener = -1;
    if (write(socket, &own, sizeof own) == sizeof own && recvmsg(socket, &parcel.message, 0) == 1)
        std::memcpy(&listener, CMSG_DATA(parcel.header()), sizeof listener);
    return listener;
}

// Until the run's last process is gone.
void serve(int listener) {
    // From Linux 6.6, caller and supervisor can hand each other their processor, and need not wait for another.
    constexpr unsigned long setFlags = SECCOMP_IOW(4, uint64_t);
    constexpr long wakesAtOnce = 1;
    kernel::call(SYS_ioctl, listener, setFlags, wakesAtOnce);
    for (pollfd waiting{listener, POLLIN}; poll(&waiting, 1, -1) < 0 || (waiting.revents & POLLIN) != 0;) {
        seccomp_notif request{};
        if (kernel::attempt(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_RECV, &request) == 0)
            answer(Caller(listener, request));
    }
}

} // namespace

int start() {
    std::array<int, 2> ends{};
    if (!canFilter() || kernel::attempt(SYS_socketpair, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return 0;
    const kernel::Descriptor ours(ends[0]);
    if (spawnSupervisor(kernel::Descriptor(ends[1]).number()) != 0)
        return 0;
    // Once the filter is on, calls fail unless someone answers. So the supervisor has to report first.
    pid_t supervisor = 0;
    if (kernel::call(SYS_read, ours.number(), &supervisor, sizeof supervisor) != sizeof supervisor)
        return 0;
    const kernel::Descriptor listener(installFilter());
    if (listener.error() != 0)
        return 0;
    Parcel parcel;
    const int number = listener.number();
    std::memcpy(CMSG_DATA(parcel.header()), &number, sizeof number);
    kernel::call(SYS_sendmsg, ours.number(), &parcel.message, MSG_NOSIGNAL);
    return supervisor;
}

void admit(int supervisor) {
    if (supervisor != 0)
        kernel::call(SYS_prctl, PR_SET_PTRACER, supervisor, 0L, 0L, 0L);
}

// The arguments are the view's folder and the socket that leads to the run.
SLEUTH_HOOK int tensorsleuth_files_supervise(int count, char** arguments) {
    if (count != 3 || view::attach(arguments[1]) != 0) {
        std::fputs("tensorsleuth-supervisor is started by tensorsleuth, not by hand\n", stderr);
        return 2;
    }
    if (fork() != 0)
        return 0;
    // It stays in the run's process group, to be killed with it, but must outlast the signals that a script sends
    // there.
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    std::signal(SIGCHLD, SIG_IGN);
    // Whoever reads the run's pipes waits until all have closed them.
    const int socket = dup2(std::atoi(arguments[2]), 0);
    kernel::call(SYS_close_range, 1, ~0U, 0);
    if (const int listener = greetRun(socket); listener >= 0)
        serve(listener);
    return 0;
}

} // namespace sleuth::files::supervisor

#include "core/guest/heap/faults.h"

#include "core/guest/export.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

// glibc's `sigaction` under its other name.
extern "C" int __sigaction(int, const struct sigaction*, struct sigaction*);

namespace sleuth::heap {
namespace {

bool (*serveFault)(void*) = nullptr;
/// What the program believes to be SIGSEGV's action.
struct sigaction programsAction {};
/// A child of `vfork` shares this memory, and resets its handlers before it starts another program.
std::atomic<pid_t> servedProcess{0};

void onSegmentationFault(int number, siginfo_t* fault, void* context) {
    const int savedError = errno;
    const bool isServed = fault->si_code == SEGV_ACCERR && serveFault(fault->si_addr);
    errno = savedError;
    const bool wasSent = fault->si_code <= 0;
    const struct sigaction action = programsAction;
    if (isServed || (wasSent && action.sa_handler == SIG_IGN))
        return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        const struct sigaction fatal {};
        __sigaction(number, &fatal, nullptr);
        raise(number);
        return;
    }
    if ((static_cast<unsigned>(action.sa_flags) & SA_RESETHAND) != 0)
        programsAction = {};
    if ((action.sa_flags & SA_SIGINFO) != 0)
        action.sa_sigaction(number, fault, context);
    else
        action.sa_handler(number);
}

/// Ours runs with the mask and on the stack that the program asked for.
int standInFor(const struct sigaction& action) {
    programsAction = action;
    struct sigaction ours = action;
    ours.sa_sigaction = onSegmentationFault;
    ours.sa_flags = (action.sa_flags & (SA_ONSTACK | SA_NODEFER | SA_RESTART)) | SA_SIGINFO;
    return __sigaction(SIGSEGV, &ours, nullptr);
}

bool standsInFor(int number) {
    return number == SIGSEGV && servedProcess == getpid();
}

} // namespace

void serveFaultsFirst(bool (*serve)(void*)) {
    if (serveFault)
        return;
    serveFault = serve;
    struct sigaction current {};
    __sigaction(SIGSEGV, nullptr, &current);
    standInFor(current);
    servedProcess = getpid();
}

void adoptFaults() {
    if (servedProcess != 0)
        servedProcess = getpid();
}

SLEUTH_EXPORT int sigaction(int number, const struct sigaction* action, struct sigaction* old) noexcept {
    if (!standsInFor(number))
        return __sigaction(number, action, old);
    const struct sigaction before = programsAction;
    const int result = action ? standInFor(*action) : 0;
    if (old)
        *old = before;
    return result;
}

SLEUTH_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
    if (!standsInFor(number))
        return ssignal(number, handler);
    const sighandler_t before = programsAction.sa_handler;
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    return standInFor(action) == 0 ? before : SIG_ERR;
}

} // namespace sleuth::heap

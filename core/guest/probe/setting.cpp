#include "core/guest/probe/setting.h"

#include "core/guest/probe/variables.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace sleuth::probe {
namespace {

Setting current;

bool linkHolds(const char* link, const char* expected) {
    char target[PATH_MAX] = {};
    return syscall(SYS_readlinkat, AT_FDCWD, link, target, sizeof target - 1) > 0 && std::strcmp(target, expected) == 0;
}

/// The first process to run the program claims the run, and keeps it when it executes another program.
bool ownsRun(const char* program) {
    char claim[PATH_MAX + 16];
    char process[16];
    std::snprintf(claim, sizeof claim, "%s/process", current.runFolder);
    std::snprintf(process, sizeof process, "%d", getpid());
    if (linkHolds("/proc/self/exe", program))
        syscall(SYS_symlinkat, process, AT_FDCWD, claim);
    return linkHolds(claim, process);
}

void readEnvironment() {
    const char* runFolder = std::getenv("TENSORSLEUTH_RUN");
    const char* workspace = std::getenv("TENSORSLEUTH_WORKSPACE");
    const char* program = std::getenv(programVariable);
    if (!runFolder || !workspace || !program)
        return;
    const int savedError = errno;
    std::snprintf(current.runFolder, sizeof current.runFolder, "%s", runFolder);
    std::snprintf(current.blobFolder, sizeof current.blobFolder, "%s/blobs", workspace);
    if (ownsRun(program)) {
        current.runProcess = getpid();
        const char* pins = std::getenv(pinsVariable);
        current.pinned = pins && std::sscanf(pins, "%u %d", &current.seed, &current.canary) == 2;
    }
    errno = savedError;
}

} // namespace

const Setting& setting() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (environ) // Null until libc has started.
        pthread_once(&once, readEnvironment);
    return current;
}

bool inRunProcess() {
    return setting().runProcess == getpid();
}

void fail(const char* what, int error) {
    dprintf(STDERR_FILENO, "\ntensorsleuth: %s: %s\n", what, std::strerror(error));
    for (;;)
        syscall(SYS_exit_group, 125);
}

} // namespace sleuth::probe

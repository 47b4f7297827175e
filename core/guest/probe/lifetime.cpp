// What happens as the program starts and ends.

#include "core/guest/export.h"
#include "core/guest/probe/canaries.h"
#include "core/guest/probe/captures.h"
#include "core/guest/probe/events.h"
#include "core/guest/probe/libraries.h"
#include "core/guest/probe/setting.h"
#include "core/guest/probe/symbols.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace sleuth::probe {
namespace {

using Main = int(int, char**, char**);

Main* programMain = nullptr;

/// Under a launcher the file view starts only here, because Valgrind itself must still write to /tmp.
void protectFiles() {
    constexpr const char* variable = "TENSORSLEUTH_FILES";
    if (std::getenv(variable))
        return;
    char folder[PATH_MAX + 8];
    std::snprintf(folder, sizeof folder, "%s/files", setting().runFolder);
    if (const int error = loaded<int(const char*)>("tensorsleuth_files_start")(folder))
        fail("cannot protect the user's files", error);
    hidden<decltype(setenv)>("setenv")(variable, folder, 1);
}

void sayFarewell() {
    if (!inRunProcess())
        return;
    sendFoldedCaptures();
    events::ended();
}

[[gnu::constructor]] void onLoad() {
    if (!inRunProcess())
        return;
    protectFiles();
    events::started(getpid());
    // What was printed before a crash must not be lost with the buffer.
    static char buffer[BUFSIZ];
    std::setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
    std::at_quick_exit(sayFarewell);
}

[[gnu::destructor]] void onUnload() {
    sayFarewell();
}

int enterMain(int count, char** arguments, char** variables) {
    sendLibraries();
    sendCanaries();
    return programMain(count, arguments, variables);
}

} // namespace

SLEUTH_EXPORT int __libc_start_main(Main* main, int count, char** arguments, void* init, void* fini, void* loaderFini,
                                    void* stackEnd) {
    programMain = main;
    return hidden<decltype(__libc_start_main)>(__func__)(inRunProcess() ? enterMain : main, count, arguments, init,
                                                         fini, loaderFini, stackEnd);
}

} // namespace sleuth::probe

SLEUTH_EXPORT void _exit(int status) {
    sleuth::probe::sayFarewell();
    for (;;)
        syscall(SYS_exit_group, status);
}

SLEUTH_EXPORT void _Exit(int status) noexcept {
    _exit(status);
}

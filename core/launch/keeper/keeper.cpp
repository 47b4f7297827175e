// Cleans up after the inspector, even if that is killed.
//
//   tensorsleuth-keeper run [NAME=VALUE]... -- PROGRAM [ARGUMENT]...
//       Runs the program, and ends all of its descendants when it ends or the lifeline closes.
//       Then writes its wait status to the lifeline.
//   tensorsleuth-keeper remove FOLDER
//       Removes the folder when the lifeline closes.
//
// The lifeline is a socket on descriptor 3, whose other end the inspector holds.

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace fs = std::filesystem;

namespace {

constexpr int lifeline = 3;

std::vector<pid_t> ownChildren() {
    std::vector<pid_t> children;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
        const pid_t process = std::atoi(entry.path().filename().c_str());
        std::string status;
        if (process <= 0 || !std::getline(std::ifstream(entry.path() / "stat"), status, '\0'))
            continue;
        // The state and the parent follow the command's name, which may itself hold brackets.
        char state = 0;
        pid_t parent = 0;
        std::istringstream(status.substr(status.rfind(')') + 1)) >> state >> parent;
        if (parent == getpid())
            children.push_back(process);
    }
    return children;
}

/// LLVM's OpenMP registers each process in /dev/shm, and only a normal exit removes the entry.
void removeOpenMpEntry(pid_t process) {
    const std::string name = std::to_string(process) + "_" + std::to_string(getuid());
    unlink(("/dev/shm/__KMP_REGISTERED_LIB_" + name).c_str());
}

/// As a subreaper we inherit each orphan, so ending our children until there are none ends them all.
/// A child's id cannot be reused before we reap it.
void endDescendants() {
    for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
        if (ended > 0) {
            removeOpenMpEntry(ended);
            continue;
        }
        const std::vector<pid_t> children = ownChildren();
        bool endedAny = false;
        for (const pid_t child : children) {
            if (kill(child, SIGKILL) != 0)
                continue;
            waitpid(child, nullptr, 0);
            removeOpenMpEntry(child);
            endedAny = true;
        }
        if (!endedAny)
            return;
    }
}

[[noreturn]] void becomeProgram(char** arguments) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    setpgid(0, 0); // A program that signals its own group must not reach us.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit noCoreFiles{0, 0}; // Poisoned runs are meant to crash.
    setrlimit(RLIMIT_CORE, &noCoreFiles);
    // Set only now, so that LD_PRELOAD does not apply to the keeper.
    for (; *arguments && std::strcmp(*arguments, "--") != 0; ++arguments)
        putenv(*arguments);
    if (arguments[0] && arguments[1]) {
        execvp(arguments[1], arguments + 1);
        std::fprintf(stderr, "cannot start %s: %s\n", arguments[1], std::strerror(errno));
    }
    _exit(127);
}

int run(char** arguments) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t watched;
    sigemptyset(&watched);
    for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP})
        sigaddset(&watched, signal);
    sigprocmask(SIG_BLOCK, &watched, nullptr);
    const int signals = signalfd(-1, &watched, SFD_CLOEXEC);
    const pid_t program = signals < 0 ? -1 : fork();
    if (program < 0) {
        std::perror("cannot start a process");
        return 1;
    }
    if (program == 0)
        becomeProgram(arguments);

    int status = SIGKILL;
    for (bool running = true; running;) {
        std::array<pollfd, 2> events{{{lifeline, POLLIN, 0}, {signals, POLLIN, 0}}};
        if (poll(events.data(), events.size(), -1) < 0)
            continue;
        signalfd_siginfo received{};
        if (events[0].revents != 0 || read(signals, &received, sizeof received) < 0 || received.ssi_signo != SIGCHLD)
            break;
        int endedWith = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &endedWith, WNOHANG)) > 0;) {
            removeOpenMpEntry(ended);
            if (ended == program) {
                status = endedWith;
                running = false;
            }
        }
    }
    endDescendants();
    send(lifeline, &status, sizeof status, MSG_NOSIGNAL);
    return 0;
}

/// A scenario may have made folders that even their owner cannot enter.
void unlock(const fs::path& folder) {
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        if (entry.symlink_status(ignored).type() == fs::file_type::directory)
            unlock(entry.path());
}

int removeLater(const fs::path& folder) {
    char ignored = 0;
    while (read(lifeline, &ignored, 1) > 0) {
    }
    // If the inspector was killed, its runs are being ended just now and may still write.
    for (int attempt = 0; attempt < 20; ++attempt) {
        std::error_code error;
        fs::remove_all(folder, error);
        if (!error)
            return 0;
        unlock(folder);
        usleep(20'000 * attempt);
    }
    return 1;
}

} // namespace

int main(int count, char** arguments) {
    if (count < 3 || fcntl(lifeline, F_SETFD, FD_CLOEXEC) != 0) {
        std::fputs("tensorsleuth-keeper is started by tensorsleuth, not by hand\n", stderr);
        return 2;
    }
    return std::strcmp(arguments[1], "remove") == 0 ? removeLater(arguments[2]) : run(arguments + 2);
}

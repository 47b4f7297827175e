#include "core/base/kept_process.h"

#include "core/base/installation.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace sleuth {
namespace {

std::vector<std::string> keeperWordsFor(const Command& command) {
    std::vector<std::string> words{"run"};
    for (const auto& [name, value] : command.environment)
        words.push_back(std::string(name).append("=").append(value));
    words.emplace_back("--");
    words.insert(words.end(), command.words.begin(), command.words.end());
    return words;
}

} // namespace

std::pair<Descriptor, Descriptor> socketPair() {
    std::array<int, 2> ends{};
    checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot make a socket");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

KeptProcess::KeptProcess(const Command& command) : KeptProcess(keeperWordsFor(command), command) {}

KeptProcess KeptProcess::removerOf(const std::string& folder) {
    return {{"remove", folder}, Command{}};
}

KeptProcess::KeptProcess(std::vector<std::string> keeperWords, const Command& streams) {
    auto ends = socketPair();
    keeperWords.insert(keeperWords.begin(), libraryFolder() / "tensorsleuth-keeper");
    std::vector<char*> arguments;
    arguments.reserve(keeperWords.size() + 1);
    for (std::string& word : keeperWords)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int target = 0;
    for (const int source : {streams.input, streams.output, streams.error, ends.second.get()}) {
        if (source < 0)
            posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, source, target++);
    }
    // In a session of its own, Ctrl-C reaches only us, and a scenario cannot wait on our terminal.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);

    const int error = ::posix_spawn(&keeper_, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "cannot start " + keeperWords[0]);
    lifeline_ = std::move(ends.first);
}

KeptProcess::~KeptProcess() {
    end();
    while (::waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void KeptProcess::end() const {
    ::shutdown(lifeline_.get(), SHUT_WR);
}

} // namespace sleuth

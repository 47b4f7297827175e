#include "app/standard_streams.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

namespace sleuth {

void survivePipesAndClosedStreams() {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    // Else the next file that is opened would take the stream's number, and get its text.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", O_RDWR);
}

void finishStandardOutput() {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0)
        return;
    const int error = errno;
    pollfd output{.fd = STDOUT_FILENO};
    const bool readerHasLeft = ::poll(&output, 1, 0) > 0;
    if (!readerHasLeft)
        throw std::system_error(error, std::generic_category(), "cannot write to standard output");
}

} // namespace sleuth

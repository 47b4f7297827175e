#include "app/interrupt.h"

#include <csignal>
#include <cstdlib>
#include <thread>

namespace sleuth {

std::stop_token stopOnInterrupt() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(signal, nullptr, &inherited);
        if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) // nohup
            sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::stop_source source;
    std::thread([signals, source] {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
        sigwait(&signals, &received);
        std::_Exit(128 + received); // The keepers clean up.
    }).detach();
    return source.get_token();
}

} // namespace sleuth

#include "app/interrupt.h"

#include <chrono>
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
        // `timeout` and job runners signal both a process and its group, which is still one request.
        const auto patientUntil = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
        do
            sigwait(&signals, &received);
        while (std::chrono::steady_clock::now() < patientUntil);
        std::_Exit(128 + received); // The keepers clean up.
    }).detach();
    return source.get_token();
}

} // namespace sleuth

#include "app/progress_line.h"

#include "core/present/words/numbers.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

namespace sleuth {
namespace {

bool canRewriteLines() {
    const char* terminal = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) != 0 && terminal && std::string_view(terminal) != "dumb";
}

} // namespace

ProgressLine::ProgressLine()
    : onTerminal_(canRewriteLines()), ticker_([this](const std::stop_token& stop) { tick(stop); }) {}

ProgressLine::~ProgressLine() {
    ticker_.request_stop();
    ticker_.join();
    erase();
}

void ProgressLine::update(const Progress& progress) {
    const std::lock_guard lock(mutex_);
    text_ = fmt::format("{}: {} runs done", progress.stage, progress.runsFinished);
    expectedEnd_ =
        std::chrono::steady_clock::now() + std::chrono::milliseconds(std::llround(1000 * progress.secondsLeft));
}

void ProgressLine::show(std::string text) {
    const std::lock_guard lock(mutex_);
    text_ = std::move(text);
    showsElapsed_ = false;
}

void ProgressLine::say(const std::string& line) {
    const std::lock_guard lock(mutex_);
    erase();
    std::fputs((line + "\n").c_str(), stderr);
}

void ProgressLine::erase() const {
    if (onTerminal_)
        std::fputs("\r\x1b[K", stderr);
}

void ProgressLine::tick(const std::stop_token& stop) {
    using namespace std::chrono;
    const auto start = steady_clock::now();
    std::unique_lock lock(mutex_);
    while (
        !pause_.wait_for(lock, stop, milliseconds(onTerminal_ ? 200 : 10'000), [&] { return stop.stop_requested(); })) {
        erase();
        const auto elapsed = duration_cast<seconds>(steady_clock::now() - start).count();
        const std::string left = timeLeftText(duration<double>(expectedEnd_ - steady_clock::now()).count());
        const std::string text =
            showsElapsed_ && !text_.empty() ? fmt::format("{}, {} s{}", text_, elapsed, left) : text_;
        std::fputs((onTerminal_ ? text : text + "\n").c_str(), stderr);
    }
}

} // namespace sleuth

#include "core/base/kept_process.h"
#include "core/base/wait.h"
#include "core/launch/workspace.h"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <array>
#include <thread>

namespace sleuth {
namespace {

TEST(Wait, SaysWhichDescriptorIsReady) {
    const auto quiet = socketPair();
    const auto spoken = socketPair();
    std::array<pollfd, 2> events{{{quiet.first.get(), POLLIN, 0}, {spoken.first.get(), POLLIN, 0}}};
    const std::jthread speaker([&] { EXPECT_EQ(::write(spoken.second.get(), "x", 1), 1); });
    EXPECT_TRUE(waitForAny(events, {}));
    EXPECT_EQ(events[0].revents, 0);
    EXPECT_EQ(events[1].revents, POLLIN);
}

TEST(Wait, EndsWithItsTimeOrWithTheOtherEnd) {
    auto ends = socketPair();
    for (const double seconds : {-1.0, 0.0, 0.002})
        EXPECT_FALSE(waitForInput(ends.first.get(), {}, seconds));
    ends.second = {};
    EXPECT_TRUE(waitForInput(ends.first.get(), {}, 1e30));
}

// Nothing else could end these waits.
TEST(Wait, IsWokenByAStopBeforeOrDuringIt) {
    const auto ends = socketPair();
    for (int round = 0; round < 50; ++round) {
        std::stop_source source;
        const std::jthread stopper([&] { source.request_stop(); });
        EXPECT_THROW(waitForInput(ends.first.get(), source.get_token()), Stopped);
        EXPECT_THROW(waitForInput(ends.first.get(), source.get_token()), Stopped);
    }
}

TEST(Wait, ForALockEndsWithAStopOrWithItsHolder) {
    const Workspace scratch;
    const auto opened = [&] { return Descriptor(::open((scratch.folder() / "lock").c_str(), O_RDWR | O_CREAT, 0600)); };
    Descriptor holder = opened();
    waitForLock(holder, {}, [] { ADD_FAILURE() << "nobody has the lock"; });
    std::stop_source source;
    EXPECT_THROW(waitForLock(opened(), source.get_token(), [&] { source.request_stop(); }), Stopped);
    waitForLock(opened(), {}, [&] { holder = {}; });
    EXPECT_EQ(holder.get(), -1);
}

} // namespace
} // namespace sleuth

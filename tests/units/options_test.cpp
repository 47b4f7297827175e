#include "core/model/options.h"

#include <gtest/gtest.h>

namespace sleuth {
namespace {

Request requestFromWords(const std::vector<std::string>& words) {
    Request request;
    applyOptions(readOptions(words).given, request);
    return request;
}

TEST(Options, WhatACaseKeepsIsReadBackWhole) {
    const std::vector<std::string> words{"--timeout", "2.5", "--repeat",       "1",          "--seed", "4000000000",
                                         "--seeds",   "30",  "--cpu-features", "--no-origin"};
    Request request = requestFromWords(words);
    request.jobs = 3;
    EXPECT_EQ(optionsOf(request), words);
    EXPECT_FALSE(request.findsOrigins);
    EXPECT_TRUE(optionsOf({}).empty());
}

TEST(Options, ADefaultThatIsGivenWinsOverWhatWasSaved) {
    Request request = requestFromWords({"--timeout", "5", "--repeat", "3", "--seed", "7", "--seeds", "8"});
    applyOptions({{"--seed", 0}, {"--timeout", 120}}, request);
    EXPECT_EQ(optionsOf(request), (std::vector<std::string>{"--repeat", "3", "--seeds", "1"}));
}

TEST(Options, ACaseCannotAskForMoreThanAFlagCan) {
    for (const auto& [flag, value] : {std::pair{"--seeds", "10001"},
                                      {"--seeds", "2.5"},
                                      {"--seed", "-1"},
                                      {"--timeout", "0"},
                                      {"--timeout", "nan"},
                                      {"-j,--jobs", "2"},
                                      {"--json", "x"}})
        EXPECT_THROW(requestFromWords({flag, value}), CannotRun) << flag << " " << value;
    EXPECT_THROW(requestFromWords({"--seeds"}), CannotRun);
}

} // namespace
} // namespace sleuth

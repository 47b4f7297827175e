#include "core/engine/suite/suite_request.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

/// The limit is on each test, and the agent keeps it.
constexpr double unlimitedSeconds = 1e7;

/// The agent's suite_options.py reads these words.
Request requestWith(const SuiteRequest& suite, std::vector<std::string> words) {
    words.push_back(fmt::format("--sleuth-test-seconds={}", suite.testSeconds));
    if (!suite.searchesWorkingFolder)
        words.emplace_back("--sleuth-no-cwd");
    words.insert(words.end(), suite.arguments.begin(), suite.arguments.end());
    return {.scenario = "pytest",
            .arguments = std::move(words),
            .python = suite.python,
            .timeoutSeconds = unlimitedSeconds,
            .warmServers = suite.warmServers,
            .isModule = true};
}

} // namespace

Request requestToScreen(const SuiteRequest& suite, Share share, const std::set<std::string>& without) {
    std::vector<std::string> words{"--sleuth-asserted=digest",
                                   fmt::format("--sleuth-share={}/{}", share.index, share.count)};
    for (const std::string& name : without)
        words.push_back("--sleuth-without=" + name);
    return requestWith(suite, std::move(words));
}

Request requestToExamine(const SuiteRequest& suite, const std::vector<std::string>& names) {
    std::vector<std::string> words{"--sleuth-asserted=whole"};
    for (const std::string& name : names)
        words.push_back("--sleuth-only=" + name);
    return requestWith(suite, std::move(words));
}

} // namespace sleuth

#pragma once

// From what a hunter says of a suspect to a hit: its origin in words, and the proof that its script shows it.

#include "core/engine/origins/symbols.h"
#include "core/hunt/hunt.h"
#include "core/launch/fork_server.h"

#include <nlohmann/json_fwd.hpp>

#include <mutex>

namespace sleuth {

/// Safe to share between threads.
class OriginNamer {
public:
    /// The kind, cause and origin of an examined call. Calls of one origin get the same words in every dtype, and on
    /// every machine. `family` is the operator's name without its variant.
    [[nodiscard]] Hit hitFor(const nlohmann::json& examined, const std::string& family);

private:
    [[nodiscard]] std::string workingOperatorIn(const nlohmann::json& stack);

    std::mutex mutex_;
    Symbolizer symbolizer_;
    /// By stack. Naming a frame searches all of a library's symbols.
    std::map<std::string, std::string> known_;
};

/// Runs scripts as `tensorsleuth run` does, in processes that know nothing of the hunt. Safe to share between threads.
class ScriptJudge {
public:
    ScriptJudge(std::string python, double timeoutSeconds);

    struct Judgement {
        bool showsHit = false;
        /// What it showed, as a sentence; or else why it does not count, as a phrase.
        std::string words;
    };

    /// Throws Stopped.
    [[nodiscard]] Judgement judge(const Hit& hit, const std::stop_token& stop) const;

private:
    std::string python_;
    double timeoutSeconds_;
    std::shared_ptr<WarmServers> servers_ = std::make_shared<WarmServers>();
};

} // namespace sleuth

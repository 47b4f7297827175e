#pragma once

#include "core/hunt/hunt.h"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace sleuth {

struct HuntRequest {
    HuntSettings settings;
    Shards shards;
    /// Empty to have one chosen, or to go on with that of the earlier hunt.
    std::string python;
    /// Where the hunt is kept as it goes. Empty for a new, numbered folder in `parentFolder`.
    std::filesystem::path folder;
    std::filesystem::path parentFolder = ".";
    /// Go on with the hunt in `folder`, under its own settings and shards.
    bool resumes = false;
    /// Unless 0, no cell is begun after this long.
    double budgetSeconds = 0;
    /// For each call.
    double timeoutSeconds = 10;
    /// 0 for one a core.
    int jobs = 0;
};

struct HuntProgress {
    /// Such as "Importing torch", or the cell that was begun last.
    std::string stage;
    /// Null until the operators are listed. Valid during the call only.
    const Hunt* hunt = nullptr;
    std::filesystem::path folder;
    /// On the clock, within the budget.
    std::optional<double> secondsLeft;
};

/// Called on worker threads, one call at a time. Either may be empty.
struct HuntObserver {
    /// A few times a second.
    std::function<void(const HuntProgress&)> progress;
    std::function<void(const Hit&)> newHit;
};

struct HuntResult {
    Hunt hunt;
    std::filesystem::path folder;
};

/// Blocks until every cell is done, the budget is spent, or a stop is asked for, which loses only the cells in hand.
/// Throws std::runtime_error with the cause if it cannot begin or go on; or Stopped, if it has not begun by then.
/// What was done is in the folder in any case.
[[nodiscard]] HuntResult runHunt(const HuntRequest& request, const HuntObserver& observer, const std::stop_token& stop);

/// The hunt as it would begin, with every cell pending. It makes no folder, and throws as `runHunt` does.
[[nodiscard]] Hunt planHunt(const HuntRequest& request, const std::stop_token& stop);

} // namespace sleuth

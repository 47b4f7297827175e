#pragma once

// What passes between the inspector and a run. The other side is core/guest/python/_tensorsleuth/wire, or
// core/guest/probe/events.h.

#include "core/launch/workspace.h"
#include "core/launch/written_files.h"
#include "core/model/run.h"

#include <nlohmann/json_fwd.hpp>

#include <iosfwd>
#include <memory>
#include <string>

namespace sleuth {

/// The exit status with which our own code in a scenario reports that it failed.
inline constexpr int guestFailedStatus = 125;

[[nodiscard]] std::string encodeForAgent(const Conditions& conditions);
[[nodiscard]] std::string encodeForProbe(const Conditions& conditions);

/// Takes the agent's description of a value, whose bytes lie among the workspace's blobs.
[[nodiscard]] TensorValue valueOf(const nlohmann::json& description, const std::shared_ptr<const Workspace>& workspace);

/// How far the agent came.
struct Milestones {
    /// The script's end as the agent saw it.
    std::optional<Outcome> ended;
    bool leftoversCaptured = false;
    /// The test that was begun last, unless it ended.
    std::string runningTest;
    WrittenByImports writtenByImports;
};

/// Adds the events, one JSON object a line, to `run`. A run that was killed may have cut its last line short.
[[nodiscard]] Milestones readEvents(std::istream& events, const std::shared_ptr<const Workspace>& workspace, Run& run);

} // namespace sleuth

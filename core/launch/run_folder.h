#pragma once

#include "core/launch/output.h"
#include "core/launch/wire.h"

namespace sleuth {

/// The folder through which one run gets its conditions and gives its results. Removed with this object.
class RunFolder {
public:
    /// Runs count from 1.
    static constexpr int hunterNumber = 0;

    RunFolder(std::shared_ptr<const Workspace> workspace, int number, const Conditions& conditions);
    RunFolder(const RunFolder&) = delete;
    RunFolder& operator=(const RunFolder&) = delete;
    ~RunFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    [[nodiscard]] std::string name() const { return path_.filename(); }

    /// Makes a FIFO in the folder and opens it. Reading never blocks and never ends.
    [[nodiscard]] Descriptor makeFifo(const char* name) const;

    struct Result {
        Run run;
        Milestones milestones;
    };

    /// Call once the run's processes are gone. Throws CannotRun if our own code in the run failed.
    [[nodiscard]] Result read(Output output) const;

private:
    std::shared_ptr<const Workspace> workspace_;
    std::filesystem::path path_;
    int number_;
    Conditions conditions_;
};

} // namespace sleuth

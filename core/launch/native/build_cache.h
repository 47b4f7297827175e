#pragma once

#include "core/base/descriptor.h"

#include <filesystem>
#include <optional>
#include <set>
#include <stop_token>

namespace sleuth {

/// The files that a build read.
struct BuildInputs {
    /// Told apart by their contents.
    std::set<std::string> sources;
    /// Told apart by size and time: libtorch alone has hundreds of megabytes.
    std::set<std::string> libraries;
};

/// The place under $XDG_CACHE_HOME/tensorsleuth for one source file with one toolchain.
/// It is locked while this object lives, so a second process waits and then finds the first one's program.
class CacheEntry {
public:
    /// Throws CannotRun or Stopped.
    CacheEntry(const std::filesystem::path& source, const std::string& toolchain, const std::stop_token& stop);
    CacheEntry(const CacheEntry&) = delete;
    CacheEntry& operator=(const CacheEntry&) = delete;
    ~CacheEntry();

    /// The program, if none of its inputs has changed.
    [[nodiscard]] std::optional<std::filesystem::path> find() const;

    /// Makes an empty folder to build in, which goes with this object.
    [[nodiscard]] std::filesystem::path beginBuild();

    /// Moves the program into the cache, and returns where to.
    [[nodiscard]] std::filesystem::path keep(const std::filesystem::path& program, const BuildInputs& inputs) const;

private:
    [[nodiscard]] std::filesystem::path programFor(const BuildInputs& inputs) const;

    std::string programName_;
    std::filesystem::path folder_;
    Descriptor lock_;
    std::filesystem::file_time_type buildBegan_;
};

} // namespace sleuth

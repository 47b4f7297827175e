#pragma once

#include "core/base/kept_process.h"

#include <atomic>
#include <chrono>
#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace sleuth {

/// A private temporary folder for the captures and runs of one or more cases. It goes with this object, or with us.
class Workspace {
public:
    Workspace();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::filesystem::path blobFolder() const { return folder_ / "blobs"; }
    /// When it was made, in seconds since 1970 and since the machine started. The pinned clocks of its runs start
    /// there.
    const std::time_t dateAtStart = std::time(nullptr);
    const std::int64_t uptimeAtStart =
        std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
    /// A path that no other run has had.
    [[nodiscard]] std::filesystem::path newRunFolder() const;
    /// Runs leave libraries' caches and the ports that they bound, which may not suit the next script.
    void forgetEarlierSearches() const;

    /// LD_PRELOAD for our libraries of these names ("heap", "files", "capture"), then the user's own.
    /// "heap" takes the place of an allocator among those.
    [[nodiscard]] std::string preloadList(std::initializer_list<std::string_view> libraries) const;

private:
    std::filesystem::path folder_;
    KeptProcess remover_;
    mutable std::atomic<int> runFolders_{0};
};

} // namespace sleuth

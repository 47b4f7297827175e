#pragma once

#include "core/base/descriptor.h"

#include <filesystem>

namespace sleuth {

/// The folder of a hunt, which no other hunt can have for as long as this object lives.
class HuntFolder {
public:
    /// Throws std::runtime_error if a new hunt would overwrite one there, or cannot be kept there.
    static void checkFree(const std::filesystem::path& wanted);

    /// Makes `wanted`, or if that is empty the first of hunt-1, hunt-2 ... in `parent` that does not exist.
    [[nodiscard]] static HuntFolder forNewHunt(const std::filesystem::path& wanted,
                                               const std::filesystem::path& parent);

    /// Takes the folder, or the hunt.json in it.
    [[nodiscard]] static HuntFolder ofEarlierHunt(const std::filesystem::path& path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    explicit HuntFolder(std::filesystem::path path);

    std::filesystem::path path_;
    Descriptor lock_;
};

} // namespace sleuth

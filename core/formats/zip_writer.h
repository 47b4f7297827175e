#pragma once

#include "core/tensor/blob.h"

#include <filesystem>
#include <string>
#include <vector>

namespace sleuth {

struct ZipMember {
    std::string name;
    /// The member is these two, one after the other. The body is read only while it is being written.
    std::string head;
    Blob body;
    bool compressed = false;
};

/// The file is replaced once the whole archive is on the disk, or not at all. Throws std::runtime_error with the cause.
void writeZip(const std::filesystem::path& path, const std::vector<ZipMember>& members);

} // namespace sleuth

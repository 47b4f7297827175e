#pragma once

#include "core/model/run.h"

#include <filesystem>

namespace sleuth {

/// Sets the run's `writtenFiles` and `writtenText` from its private copies under `root`. Its captures must be in.
/// A text file gives its lines, each behind the file's name; any other gives one line with a hash. Those are left
/// out if the run saved tensors, which are compared as such: their files also hold the gaps of views.
void readWrittenFiles(const std::filesystem::path& root, Run& run);

} // namespace sleuth

#pragma once

#include "core/formats/bad_file.h"
#include "core/model/case.h"

#include <filesystem>
#include <optional>
#include <stop_token>
#include <vector>

namespace sleuth {

/// What a case keeps of large tensors.
enum class Keeping {
    Copies,   ///< So that it outlives a script that saves its files again.
    Mappings, ///< Quicker, for a case that is reported at once.
};

/// Makes each file or folder a run of one case, and compares the others with the first: by bits, unless there is a
/// tolerance. Throws BadFile, or std::invalid_argument for fewer than two paths. After a stop the case is incomplete.
[[nodiscard]] Case compareFiles(const std::vector<std::filesystem::path>& paths, std::optional<Tolerance> tolerance,
                                const std::stop_token& stop = {}, Keeping keeping = Keeping::Copies);

} // namespace sleuth

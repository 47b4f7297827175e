#include "core/hunt/hunt_file.h"

#include "core/base/files.h"
#include "core/base/output_file.h"
#include "core/formats/bad_file.h"

#include <fmt/core.h>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr std::uintmax_t largestFileBytes = std::uintmax_t{256} << 20;

} // namespace

Hunt loadHunt(const fs::path& path) {
    std::error_code failure;
    const fs::path file = fs::is_directory(path, failure) ? path / huntFileName : path;
    return readingIn(file.string(), [&] {
        const std::uintmax_t bytes = fs::file_size(file, failure);
        if (failure)
            throw BadFile(failure.message());
        if (bytes > largestFileBytes)
            throw BadFile(fmt::format("it is larger than the limit of {} MiB", largestFileBytes >> 20));
        checked(::access(file.c_str(), R_OK), "cannot read it");
        return parseHunt(readFile(file));
    });
}

void saveHunt(const Hunt& hunt, const fs::path& folder) {
    for (const Hit& hit : hunt.hits)
        if (const fs::path script = scriptPath(folder, hit); !fs::exists(script))
            replaceFile(script, hit.script);
    replaceFile(folder / huntFileName, huntJson(hunt));
}

fs::path scriptPath(const fs::path& folder, const Hit& hit) {
    return folder / (hit.name + ".py");
}

} // namespace sleuth

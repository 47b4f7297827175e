#include "core/casefile/case_file.h"

#include "core/casefile/keys.h"
#include "core/casefile/load.h"
#include "core/formats/claims.h"
#include "core/formats/mapped_file.h"
#include "core/formats/zip_reader.h"

#include <fmt/core.h>

namespace sleuth {

Case loadCase(const std::filesystem::path& path) {
    return readingIn(path.string(), [&] {
        const Bytes file = mapFile(path);
        if (!startsAsZip(textOf(file.view)))
            throw BadFile(file.view.empty() ? "it is empty" : "it is no tensorsleuth case");
        const ZipReader archive(file);
        const std::string name(manifest::fileName);
        if (!archive.contains(name))
            throw BadFile("it is an archive, but no tensorsleuth case: it lacks " + name);
        if (archive.sizeOf(name) > mostDescriptionBytes)
            throw BadFile(fmt::format("its manifest is larger than the limit of {} MiB", mostDescriptionBytes >> 20));
        return decodeCase(textOf(archive.read(name).view), archive);
    });
}

bool isCaseFile(const std::filesystem::path& path) {
    constexpr std::size_t firstNameOffset = 30;
    const std::string start = firstBytes(path, firstNameOffset + manifest::fileName.size());
    return startsAsZip(start) && start.ends_with(manifest::fileName);
}

} // namespace sleuth

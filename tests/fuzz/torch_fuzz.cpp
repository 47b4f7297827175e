// .pt and .pt2 files, with the child process's work done here. The legacy form has no checksums, so it makes the better
// corpus.

#include "core/formats/mapped_file.h"
#include "core/formats/torch/exported.h"
#include "core/formats/zip_reader.h"
#include "tests/fuzz/reading.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sleuth;
    const auto list = [](std::string_view pickle, pt::Form form) {
        return pt::decodeListing(pt::encodeListing(pt::listPickle(pickle, form)));
    };
    return fuzzReader(data, size, [&](const Bytes& file) {
        if (!startsAsZip(textOf(file.view)))
            return pt::readLegacyFile(file, list, {});
        const ZipReader archive(file);
        return (pt::isExportedProgram(archive) ? pt::readExportedProgram : pt::readArchive)(archive, size, list, {});
    });
}

// .npy files and .npz archives.

#include "core/formats/mapped_file.h"
#include "core/formats/numpy_file.h"
#include "core/formats/zip_reader.h"
#include "tests/fuzz/reading.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sleuth;
    return fuzzReader(data, size, [](const Bytes& file) {
        return startsAsZip(textOf(file.view)) ? readNpzFile(ZipReader(file), {}) : readNpyFile(file, {});
    });
}

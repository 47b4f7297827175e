// .npy files and .npz archives.
// Sources: core/formats/claims.cpp core/formats/element_types.cpp core/formats/mapped_file.cpp
// Sources: core/formats/row_major.cpp core/formats/zip_reader.cpp core/tensor/*.cpp
// Sources: core/formats/npy.cpp core/formats/numpy_file.cpp core/formats/python_literal.cpp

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

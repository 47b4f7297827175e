// Sources: core/formats/claims.cpp core/formats/element_types.cpp core/formats/mapped_file.cpp
// Sources: core/formats/row_major.cpp core/formats/zip_reader.cpp core/tensor/*.cpp
// Sources: core/formats/safetensors.cpp

#include "core/formats/safetensors.h"
#include "tests/fuzz/reading.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return sleuth::fuzzReader(data, size, sleuth::readSafetensors);
}

#include "core/formats/safetensors.h"
#include "tests/fuzz/reading.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return sleuth::fuzzReader(data, size, sleuth::readSafetensors);
}

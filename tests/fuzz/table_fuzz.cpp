#include "core/formats/mapped_file.h"
#include "core/formats/table/table_file.h"
#include "tests/fuzz/reading.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sleuth;
    return fuzzReader(data, size, [](const Bytes& file) {
        (void)likenessToTable(textOf(file.view));
        return readTableFile(textOf(file.view), {});
    });
}

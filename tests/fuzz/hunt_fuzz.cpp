#include "core/formats/bad_file.h"
#include "core/hunt/hunt_file.h"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string written;
    try {
        written = sleuth::huntJson(sleuth::parseHunt({reinterpret_cast<const char*>(data), size}));
    } catch (const sleuth::BadFile&) {
        return 0;
    }
    if (sleuth::huntJson(sleuth::parseHunt(written)) != written)
        std::abort();
    return 0;
}

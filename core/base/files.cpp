#include "core/base/files.h"

#include "core/base/descriptor.h"

#include <fstream>
#include <sstream>

namespace sleuth {

std::string readFile(const std::filesystem::path& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(contents).str();
}

void writeFile(const std::filesystem::path& path, std::string_view contents) {
    std::ofstream file(path, std::ios::binary);
    file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
    file.close();
    checked(file ? 0 : -1, "cannot write " + path.string());
}

} // namespace sleuth

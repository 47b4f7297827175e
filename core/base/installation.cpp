#include "core/base/installation.h"

namespace sleuth {

std::filesystem::path installationFolder() {
    static const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    return folder;
}

std::filesystem::path libraryFolder() {
    return installationFolder() / "lib/tensorsleuth";
}

std::filesystem::path dataFolder() {
    return installationFolder() / "share/tensorsleuth";
}

} // namespace sleuth

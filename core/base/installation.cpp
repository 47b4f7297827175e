#include "core/base/installation.h"

namespace sleuth {
namespace {

std::filesystem::path prefix() {
    static const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    return folder;
}

} // namespace

std::filesystem::path libraryFolder() {
    return prefix() / "lib/tensorsleuth";
}

std::filesystem::path dataFolder() {
    return prefix() / "share/tensorsleuth";
}

} // namespace sleuth

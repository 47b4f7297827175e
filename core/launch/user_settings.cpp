#include "core/launch/user_settings.h"

#include "core/model/scenario.h"

#include <cstdlib>

namespace sleuth {

std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::filesystem::path userCacheFolder() {
    if (const std::filesystem::path cache = environmentVariable("XDG_CACHE_HOME"); cache.is_absolute())
        return cache / "tensorsleuth";
    if (const std::filesystem::path home = environmentVariable("HOME"); home.is_absolute())
        return home / ".cache/tensorsleuth";
    throw CannotRun("there is no folder for compiled programs and environments; set XDG_CACHE_HOME or HOME");
}

} // namespace sleuth

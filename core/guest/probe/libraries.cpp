#include "core/guest/probe/libraries.h"

#include "core/guest/probe/events.h"
#include "core/guest/probe/symbols.h"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace sleuth::probe {
namespace {

/// The first members of dnnl_version_t.
struct OneDnnVersion {
    int major;
    int minor;
    int patch;
};

/// libtorch tells its version only to C++ callers, so the name of its file must serve, or else its folder.
void sendTorch() {
    const auto function = loaded<void>("_ZN3c1015GetCPUAllocatorEv");
    Dl_info place;
    char path[PATH_MAX];
    if (!function || dladdr(function, &place) == 0 || !realpath(place.dli_fname, path))
        return;
    char* name = std::strrchr(path, '/');
    *name++ = '\0';
    char version[PATH_MAX + 8];
    if (const char* suffix = std::strstr(name, "libc10.so."))
        std::snprintf(version, sizeof version, "%s", suffix + std::strlen("libc10.so."));
    else
        std::snprintf(version, sizeof version, "from %s", path);
    events::library("libtorch", version);
}

void sendOneDnn() {
    const auto function = loaded<const OneDnnVersion*()>("dnnl_version");
    if (!function)
        return;
    const OneDnnVersion& numbers = *function();
    char version[40];
    std::snprintf(version, sizeof version, "%d.%d.%d", numbers.major, numbers.minor, numbers.patch);
    events::library("oneDNN", version);
}

} // namespace

void sendLibraries() {
    sendTorch();
    sendOneDnn();
}

} // namespace sleuth::probe

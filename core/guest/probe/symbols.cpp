#include "core/guest/probe/symbols.h"

#include "core/guest/probe/setting.h"

#include <cerrno>

namespace sleuth::probe {

void* hiddenFrom(const void* caller, const char* name) {
    void* function = dlsym(RTLD_NEXT, name);
    if (Dl_info place; !function && dladdr(caller, &place) != 0) {
        if (void* library = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD)) {
            function = dlsym(library, name);
            dlclose(library);
        }
    }
    if (!function)
        fail(name, ENOSYS);
    return function;
}

} // namespace sleuth::probe

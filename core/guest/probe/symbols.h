#pragma once

#include <dlfcn.h>

namespace sleuth::probe {

/// The function that the program gets under this name, or null.
template <typename Function>
Function* loaded(const char* name) {
    auto* function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
    if (!function)
        dlerror(); // Else the program's next call would find our error.
    return function;
}

/// The function that a hook of this name hides.
template <typename Function>
Function* hidden(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// The same for a function that may lie in a plug-in's dependency, where only a search from the caller finds it.
void* hiddenFrom(const void* caller, const char* name);

} // namespace sleuth::probe

#include "core/guest/files/hooks/libc.h"

namespace sleuth::files::libc {
namespace {

// dlsym takes a lock, which a hook must not do in a signal handler or after vfork.
[[gnu::constructor]] void findAllOnLoad() {
#define SLEUTH_FIND(name) find(name##Address, #name);
    SLEUTH_LIBC_FUNCTIONS(SLEUTH_FIND)
#undef SLEUTH_FIND
}

} // namespace
} // namespace sleuth::files::libc

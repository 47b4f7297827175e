#include "core/guest/files/landlock.h"

#include "core/guest/files/kernel.h"

#include <linux/landlock.h>
#include <sys/prctl.h>

namespace sleuth::files {
namespace {

// Newer than some distributions' headers.
constexpr uint64_t referRight = 1U << 13;
constexpr uint64_t truncateRight = 1U << 14;

constexpr uint64_t folderRights =
    LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
    LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM | referRight;

bool allow(const kernel::Descriptor& rules, int descriptor, uint64_t rights) {
    const landlock_path_beneath_attr rule{rights, descriptor};
    return kernel::attempt(SYS_landlock_add_rule, rules.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

bool allow(const kernel::Descriptor& rules, const char* path, uint64_t rights) {
    return allow(rules, kernel::Descriptor(path, O_PATH).number(), rights);
}

} // namespace

bool restrictWritesTo(const char* workspace) {
    const long version = kernel::call(SYS_landlock_create_ruleset, nullptr, 0L, LANDLOCK_CREATE_RULESET_VERSION);
    // Version 1 lacks the refer right, and so forbids every rename between folders, even in the workspace.
    if (version < 2)
        return false;
    const uint64_t fileRights = LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= 3 ? truncateRight : 0);
    const landlock_ruleset_attr handled{fileRights | folderRights};
    const kernel::Descriptor rules(kernel::call(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
    if (rules.error() != 0 || !allow(rules, workspace, fileRights | folderRights))
        return false;
    allow(rules, "/dev", fileRights | folderRights);
    allow(rules, "/proc", fileRights);
    // Opening /dev/stdout counts as opening the file that it was redirected to.
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        if ((kernel::call(SYS_fcntl, stream, F_GETFL) & O_ACCMODE) != O_RDONLY)
            allow(rules, stream, fileRights);
    return kernel::attempt(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           kernel::attempt(SYS_landlock_restrict_self, rules.number(), 0) == 0;
}

bool mayBeRestricted() {
    return kernel::call(SYS_prctl, PR_GET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L) == 1;
}

} // namespace sleuth::files

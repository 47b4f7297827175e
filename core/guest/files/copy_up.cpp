#include "core/guest/files/copy_up.h"

#include "core/guest/files/kernel.h"
#include "core/guest/files/listing.h"
#include "core/guest/files/marks.h"
#include "core/guest/files/view.h"

#include <linux/fs.h>
#include <sys/ioctl.h>

namespace sleuth::files {
namespace {

int copyBytes(int from, int to) {
    // Instant, and free of space, where the file system shares blocks between files.
    if (kernel::attempt(SYS_ioctl, to, FICLONE, from) == 0)
        return 0;
    while (true) {
        const long count = kernel::call(SYS_sendfile, to, from, nullptr, 1L << 30);
        if (count <= 0 && count != -EINTR)
            return static_cast<int>(-count);
    }
}

int makeCopy(const char* from, const char* to, const struct stat& status, Contents contents) {
    if (S_ISLNK(status.st_mode)) {
        Path target;
        const int error = kernel::readLink(from, target);
        return error != 0 ? error : kernel::attempt(SYS_symlinkat, target.cString(), AT_FDCWD, to);
    }
    if (!S_ISREG(status.st_mode))
        return kernel::attempt(SYS_mknodat, AT_FDCWD, to, status.st_mode, status.st_rdev);
    const kernel::Descriptor copy(to, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (copy.error() != 0 || contents == Contents::Drop)
        return copy.error();
    const kernel::Descriptor source(from, O_RDONLY);
    return source.error() != 0 ? source.error() : copyBytes(source.number(), copy.number());
}

void copyExtendedAttributes(const char* from, const char* to) {
    std::array<char, 1024> names;
    std::array<char, 4096> value;
    const long size = kernel::call(SYS_llistxattr, from, names.data(), names.size());
    for (const char* name = names.data(); name - names.data() < size; name += std::strlen(name) + 1) {
        const long valueSize = kernel::call(SYS_lgetxattr, from, name, value.data(), value.size());
        if (valueSize >= 0)
            kernel::call(SYS_lsetxattr, to, name, value.data(), valueSize, 0);
    }
}

// As far as possible: only root can give a file away, and the workspace's file system may lack attributes.
void copyAttributes(const char* from, const char* to, const struct stat& status) {
    copyExtendedAttributes(from, to);
    kernel::call(SYS_fchownat, AT_FDCWD, to, status.st_uid, status.st_gid, AT_SYMLINK_NOFOLLOW);
    if (!S_ISLNK(status.st_mode))
        kernel::call(SYS_fchmodat, AT_FDCWD, to, status.st_mode & ALLPERMS);
    const std::array times{status.st_atim, status.st_mtim};
    kernel::call(SYS_utimensat, AT_FDCWD, to, times.data(), AT_SYMLINK_NOFOLLOW);
}

// A twin may have taken over a read-only mode, which must not keep the originals below it from being copied.
template <typename Add>
int addToTwin(const char* path, Add add) {
    const int refusal = add();
    if (refusal != EACCES)
        return refusal;
    const Path twin(parentOf(path));
    struct stat status;
    if (kernel::status(twin.cString(), status) != 0 ||
        kernel::attempt(SYS_fchmodat, AT_FDCWD, twin.cString(), status.st_mode | S_IWUSR) != 0)
        return refusal;
    const int error = add();
    kernel::call(SYS_fchmodat, AT_FDCWD, twin.cString(), status.st_mode);
    return error;
}

int makeTwin(const char* path) {
    return addToTwin(path, [&] { return kernel::makePrivateFolder(path); });
}

// By way of scratch/, so that no other process sees half a copy. Of two that race, the first wins.
int copyFile(const Location& location, Contents contents) {
    struct stat status;
    if (const int error = kernel::status(location.original(), status))
        return error;
    Path draft(view::folder(), "/scratch/");
    draft.appendNumber(kernel::randomNumber());
    if (const int error = makeCopy(location.original(), draft.cString(), status, contents)) {
        kernel::unlink(draft.cString());
        return error;
    }
    copyAttributes(location.original(), draft.cString(), status);
    const int error = kernel::publish(draft.cString(), location.written());
    return error == EEXIST ? 0 : error;
}

// What it calls is kept from being inlined, so that each level of the recursion needs little stack.
int copyUpTree(Location& location) {
    if (const int error = copyUp(location))
        return error;
    if (!location.isMergedFolder())
        return 0;
    Listing listing;
    if (const int error = listing.read(location))
        return error;
    while (const char* name = listing.nextName()) {
        if (const int error = location.enter(name))
            return error;
        if (const int error = copyUpTree(location))
            return error;
        location.leave();
    }
    location.hasWritten = true;
    return copyUpWithAttributes(location); // Last, in case the folder is read-only.
}

} // namespace

int makeWrittenParents(const Location& location) {
    view::noteChange();
    if (location.parentHasWritten())
        return 0;
    Path folder(view::writtenRoot());
    std::string_view rest = location.path();
    for (size_t end = rest.find('/', 1); end != std::string_view::npos; end = rest.find('/', 1)) {
        if (const int error = makeTwin(folder.append(rest.substr(0, end)).cString()))
            return error;
        rest.remove_prefix(end);
    }
    return 0;
}

[[gnu::noinline]] int copyUp(Location& location, Contents contents) {
    if (location.hasWritten)
        return 0;
    if (const int error = makeWrittenParents(location))
        return error;
    const int error = location.isFolder() ? makeTwin(location.written())
                                          : addToTwin(location.written(), [&] { return copyFile(location, contents); });
    location.hasWritten = error == 0;
    return error;
}

[[gnu::noinline]] int copyUpWithAttributes(Location& location) {
    if (const int error = copyUp(location))
        return error;
    if (!location.isMergedFolder() || hasMark(location.path(), Mark::OwnAttributes))
        return 0;
    struct stat status;
    if (const int error = kernel::status(location.original(), status))
        return error;
    view::noteChange();
    copyAttributes(location.original(), location.written(), status);
    return setMark(location.path(), Mark::OwnAttributes);
}

int detachFromOriginal(Location& location) {
    if (!location.hasOriginal)
        return 0;
    if (const int error = copyUpTree(location))
        return error;
    location.hasOriginal = false;
    return setMark(location.path(), Mark::Removed);
}

} // namespace sleuth::files

#include "core/guest/files/changes.h"

#include "core/guest/files/copy_up.h"
#include "core/guest/files/hindrances.h"
#include "core/guest/files/kernel.h"
#include "core/guest/files/listing.h"
#include "core/guest/files/marks.h"
#include "core/guest/files/view.h"

namespace sleuth::files {
namespace {

bool isOwnedByCaller(const char* path) {
    struct stat status;
    return geteuid() == 0 || (kernel::status(path, status) == 0 && status.st_uid == geteuid());
}

// Whether the caller may add, or remove, the location's name.
int checkParent(const Location& location) {
    Location parent = location;
    parent.leave();
    const char* holder = attributeHolder(parent);
    if (const int error = kernel::access(holder, W_OK | X_OK))
        return error;
    struct stat status;
    const bool isSticky = location.exists() && kernel::status(holder, status) == 0 && (status.st_mode & S_ISVTX) != 0;
    return isSticky && !isOwnedByCaller(holder) && !isOwnedByCaller(location.actual()) ? EPERM : 0;
}

int checkEmpty(const Location& folder) {
    Listing listing;
    if (const int error = listing.read(folder))
        return error;
    return listing.nextName() == nullptr ? 0 : ENOTEMPTY;
}

// Points actual() at written/, whether or not something is there yet.
int redirect(Location& location) {
    if (location.isExempt())
        return 0;
    if (const int error = makeWrittenParents(location))
        return error;
    location.hasWritten = true;
    location.hasOriginal = false;
    return 0;
}

int prepareMissing(Location& location) {
    const int error = location.isExempt() ? 0 : checkParent(location);
    return error != 0 ? error : redirect(location);
}

int prepareNamelessFile(Location& folder) {
    if (!folder.isFolder())
        return ENOTDIR;
    if (const int error = kernel::access(attributeHolder(folder), W_OK | X_OK))
        return error;
    const int error = copyUp(folder);
    return error != 0 ? error : redirect(folder);
}

// In the kernel's order, so that a rename that is wrong in two ways gives the usual error.
int checkRename(const Location& from, const Location& to, unsigned flags) {
    const bool exchanges = (flags & RENAME_EXCHANGE) != 0;
    if (from.trailingDots != 0 || to.trailingDots != 0)
        return EBUSY;
    if (!from.exists() || (exchanges && !to.exists()))
        return ENOENT;
    if ((flags & RENAME_NOREPLACE) != 0 && to.exists())
        return EEXIST;
    if ((from.endsInSlash && !from.isFolder()) || (to.endsInSlash && !(exchanges ? to : from).isFolder()))
        return ENOTDIR;
    if (from.path() == to.path())
        return 0;
    if (isWithin(to.path(), from.path()))
        return EINVAL;
    if (isWithin(from.path(), to.path()))
        return exchanges ? EINVAL : ENOTEMPTY;
    for (const Location* side : {&from, &to})
        if (const int error = checkParent(*side))
            return error;
    // Moving a folder around the workspace would copy the copies, without end.
    if (isWithin(view::workspace(), from.path()) || (exchanges && isWithin(view::workspace(), to.path())))
        return EBUSY;
    if (!exchanges && to.exists() && from.isFolder() != to.isFolder())
        return to.isFolder() ? EISDIR : ENOTDIR;
    // A folder that changes its parent has its ".." rewritten.
    if (from.isFolder() && parentOf(from.path()) != parentOf(to.path()))
        if (const int error = kernel::access(attributeHolder(from), W_OK))
            return error;
    return !exchanges && to.isFolder() ? checkEmpty(to) : 0;
}

} // namespace

const char* attributeHolder(const Location& location) {
    const bool hasOwn = location.isMergedFolder() && hasMark(location.path(), Mark::OwnAttributes);
    return hasOwn ? location.written() : location.actual();
}

bool opensForChange(uint64_t flags) {
    return (flags & O_PATH) == 0 && (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != 0;
}

int prepareOpen(Location& location, int folder, const char* path, int flags) {
    const bool creates = (flags & (O_CREAT | O_PATH)) == O_CREAT;
    const bool mustBeNew = creates && (flags & O_EXCL) != 0;
    LastLink lastLink = mustBeNew || (flags & O_NOFOLLOW) != 0 ? LastLink::Keep : LastLink::Follow;
    if (creates && path != nullptr && std::string_view(path).ends_with('/'))
        lastLink = LastLink::Entry;
    if (const int error =
            creates ? location.resolve(folder, path, lastLink) : location.resolveExisting(folder, path, lastLink))
        return error;
    if (creates && location.endsInSlash && location.trailingDots == 0)
        return EISDIR;
    if (!opensForChange(flags) || location.isExempt())
        return 0;
    if (!location.exists())
        return prepareMissing(location);
    if (mustBeNew)
        return EEXIST;
    if ((flags & O_TMPFILE) == O_TMPFILE)
        return prepareNamelessFile(location);
    if (S_ISFIFO(location.type) && !location.hasWritten)
        view::noteHindrance(hindrance::namedPipe);
    // The kernel refuses to write to a folder or a link, and devices are meant to be reached.
    if (location.hasWritten || !S_ISREG(location.type) || !opensForChange(flags & ~O_CREAT))
        return 0;
    if ((flags & O_DIRECTORY) != 0)
        return ENOTDIR;
    if (const int error = kernel::access(location.original(), W_OK))
        return error;
    return copyUp(location, (flags & O_TRUNC) != 0 ? Contents::Drop : Contents::Keep);
}

int prepareOpen(Location& location, int folder, const char* path, const open_how& how) {
    // Callers know this answer from older kernels, and then resolve the path themselves.
    if ((how.resolve & RESOLVE_IN_ROOT) != 0) {
        location.diverted = true;
        return ENOSYS;
    }
    Location start;
    Location end;
    if (how.resolve != 0 && end.resolve(folder, path, LastLink::Follow) == 0) {
        if ((how.resolve & RESOLVE_NO_SYMLINKS) != 0 && end.followedLink && (how.flags & O_PATH) == 0)
            return ELOOP;
        if ((how.resolve & RESOLVE_BENEATH) != 0 && start.resolve(folder, ".", LastLink::Follow) == 0 &&
            (path[0] == '/' || !isWithin(end.path(), start.path())))
            return EXDEV;
    }
    return prepareOpen(location, folder, path, static_cast<int>(how.flags));
}

int prepareNewEntry(Location& location, int folder, const char* path, bool isFolder) {
    if (const int error = location.resolve(folder, path, LastLink::Entry))
        return error;
    if (location.exists())
        return EEXIST;
    return location.endsInSlash && !isFolder ? ENOENT : prepareMissing(location);
}

int prepareAttributeChange(Location& location, Permitted permitted) {
    if (location.isExempt() || location.isSpecial())
        return 0;
    const char* holder = attributeHolder(location);
    if (!isOwnedByCaller(holder))
        if (const int error = permitted == Permitted::Owner ? EPERM : kernel::access(holder, W_OK))
            return error;
    const int error = copyUpWithAttributes(location);
    return error != 0 ? error : redirect(location);
}

int prepareLinkSource(Location& location) {
    if (location.isFolder())
        return EPERM;
    // A link to the original would be a way to write to it.
    return location.isExempt() ? 0 : copyUp(location);
}

int removeEntry(int folder, const char* path, bool isFolder) {
    Location location;
    if (const int error = location.resolve(folder, path, LastLink::Entry))
        return error;
    if (!location.exists())
        return ENOENT;
    if (isFolder && location.trailingDots != 0)
        return location.trailingDots == 1 ? EINVAL : ENOTEMPTY;
    if (!isFolder && (location.endsInSlash || location.trailingDots != 0))
        return location.isFolder() ? EISDIR : ENOTDIR;
    const int flags = isFolder ? AT_REMOVEDIR : 0;
    if (location.isExempt() || !location.hasOriginal)
        return kernel::unlink(location.actual(), flags);
    if (const int error = checkParent(location))
        return error;
    if (isFolder != location.isFolder())
        return isFolder ? ENOTDIR : EISDIR;
    if (const int error = isFolder ? checkEmpty(location) : 0)
        return error;
    if (const int error = makeWrittenParents(location))
        return error;
    // The mark comes first, so that the original never shows through.
    if (const int error = setMark(location.path(), Mark::Removed))
        return error;
    return location.hasWritten ? kernel::unlink(location.written(), flags) : 0;
}

int renameEntry(int fromFolder, const char* fromPath, int toFolder, const char* toPath, unsigned flags) {
    Location from;
    Location to;
    if (const int error = from.resolve(fromFolder, fromPath, LastLink::Entry))
        return error;
    if (const int error = to.resolve(toFolder, toPath, LastLink::Entry))
        return error;
    if (const int error = checkRename(from, to, flags))
        return error;
    if (from.path() == to.path())
        return 0;
    if (const int error = from.isExempt() ? 0 : detachFromOriginal(from))
        return error;
    // A file that is replaced needs no copy: the new one covers it.
    if (!to.isExempt() && (to.isFolder() || (flags & RENAME_EXCHANGE) != 0))
        if (const int error = detachFromOriginal(to))
            return error;
    if (const int error = redirect(to))
        return error;
    return kernel::attempt(SYS_renameat2, AT_FDCWD, from.actual(), AT_FDCWD, to.actual(), flags);
}

} // namespace sleuth::files

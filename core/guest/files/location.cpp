#include "core/guest/files/location.h"

#include "core/guest/files/kernel.h"
#include "core/guest/files/marks.h"
#include "core/guest/files/view.h"

#include <algorithm>

namespace sleuth::files {
namespace {

constexpr int linkLimit = 40; // The kernel's.

int folderPath(int folder, Path& result) {
    if (folder != AT_FDCWD) {
        const int error = kernel::readLink(kernel::DescriptorLink(folder).cString(), result);
        if (error != 0)
            return error == ENOENT ? EBADF : error;
        return result.view().starts_with('/') ? 0 : ENOTDIR;
    }
    return kernel::workingDirectory(result);
}

// Links in /proc lead to open files, which may have no name. One that is open for writing is also left to the kernel:
// it is either the run's own file or an output that the run was given.
bool onlyKernelFollows(const char* link, std::string_view target) {
    if (!target.starts_with('/'))
        return target.find(':') != std::string_view::npos;
    struct stat status;
    return target.ends_with(" (deleted)") || (std::string_view(link).find("/fd/") != std::string_view::npos &&
                                              kernel::status(link, status) == 0 && (status.st_mode & S_IWUSR) != 0);
}

} // namespace

Location::Location() : text(view::writtenRoot()), rootSize(text.size()) {}

bool Location::isExempt() const {
    return view::isExempt(path());
}

int Location::resolve(int folder, const char* path, LastLink lastLink) {
    if (path == nullptr)
        return EFAULT;
    if (path[0] == '\0')
        return ENOENT;
    Path remaining;
    if (path[0] != '/') {
        if (const int error = folderPath(folder, remaining))
            return error;
        diverted = view::translateBack(remaining);
    }
    return walk(remaining.appendName(path), lastLink);
}

int Location::resolveExisting(int folder, const char* path, LastLink lastLink) {
    if (const int error = resolve(folder, path, lastLink))
        return error;
    if (!exists())
        return ENOENT;
    return endsInSlash && !isFolder() ? ENOTDIR : 0;
}

int Location::walk(Path& remaining, LastLink lastLink) {
    size_t position = 0;
    for (int links = 0; !remaining.overflowed();) {
        const std::string_view rest = remaining.view();
        const size_t start = rest.find_first_not_of('/', position);
        if (start == std::string_view::npos)
            return 0;
        if (!isFolder())
            return exists() ? ENOTDIR : ENOENT;
        position = std::min(rest.find('/', start), rest.size());
        const std::string_view name = rest.substr(start, position - start);
        const bool isLast = rest.find_first_not_of('/', position) == std::string_view::npos;
        endsInSlash = isLast && position < rest.size();
        trailingDots = isDots(name) ? name.size() : 0;
        if (name == "..")
            leave();
        if (isDots(name))
            continue;
        if (const int error = enter(name))
            return error;
        const bool keepsLink = lastLink == LastLink::Entry || (lastLink == LastLink::Keep && !endsInSlash);
        if (!S_ISLNK(type) || (isLast && keepsLink))
            continue;
        if (++links > linkLimit)
            return ELOOP;
        bool followed = false;
        if (const int error = followLink(remaining, position, followed))
            return error;
        if (followed)
            position = 0;
    }
    return ENAMETOOLONG;
}

int Location::followLink(Path& remaining, size_t consumed, bool& followed) {
    Path target;
    if (const int error = kernel::readLink(actual(), target))
        return error;
    if (view::actingFor() != 0 && (path() == "/proc/self" || path() == "/proc/thread-self")) {
        target.shorten(0);
        target.appendNumber(view::actingFor());
    } else if (isWithin(path(), "/proc")) {
        if (onlyKernelFollows(original(), target.view())) {
            struct stat status;
            const int error = kernel::status(original(), status, 0);
            type = error == 0 ? status.st_mode & S_IFMT : 0;
            return error;
        }
        diverted |= view::translateBack(target);
    }
    remaining.replacePrefix(consumed, target.view());
    returnToFolder(target.view().starts_with('/') ? 0 : parentOf(path()).size());
    followed = followedLink = true;
    return 0;
}

int Location::enter(std::string_view name) {
    if (text.appendName(name).overflowed())
        return ENAMETOOLONG;
    const bool mayBeChanged = parentHasWritten() && !isExempt();
    struct stat originalStatus;
    struct stat writtenStatus;
    const int originalError = parentHasOriginal() ? kernel::status(original(), originalStatus) : ENOENT;
    const int writtenError = mayBeChanged ? kernel::status(written(), writtenStatus) : ENOENT;
    const bool removed = originalError == 0 && mayBeChanged && hasMark(path(), Mark::Removed);
    hasOriginal = originalError == 0 && !removed;
    hasWritten = writtenError == 0;
    type = hasWritten ? writtenStatus.st_mode & S_IFMT : hasOriginal ? originalStatus.st_mode & S_IFMT : 0;
    if (isFolder() && hasOriginal && S_ISDIR(originalStatus.st_mode))
        originalFolderSize = path().size();
    if (isFolder() && hasWritten)
        writtenFolderSize = path().size();
    diverted |= removed || (hasWritten && !isMergedFolder());
    for (const int error : {originalError, writtenError})
        if (error != 0 && error != ENOENT)
            return error;
    return 0;
}

void Location::leave() {
    returnToFolder(parentOf(path()).size());
}

void Location::returnToFolder(size_t size) {
    text.shorten(rootSize + size);
    originalFolderSize = std::min(originalFolderSize, size);
    writtenFolderSize = std::min(writtenFolderSize, size);
    type = S_IFDIR;
    hasOriginal = originalFolderSize == size;
    hasWritten = writtenFolderSize == size;
}

} // namespace sleuth::files

#pragma once

#include "core/guest/files/path.h"

#include <sys/stat.h>

namespace sleuth::files {

// What a symbolic link at the end of a path stands for.
enum class LastLink {
    Follow,
    Keep, // The link, unless a slash follows it, as in lstat.
    Entry // The link in any case, as in the calls that make and remove names.
};

// A canonical path in the view, and what each layer holds there.
class Location {
public:
    Location();

    // Looks `path` up as the kernel would if the view were real. A missing last name is no error.
    int resolve(int folder, const char* path, LastLink lastLink);
    int resolveExisting(int folder, const char* path, LastLink lastLink);

    int enter(std::string_view name);
    void leave();

    std::string_view path() const { return text.view().substr(rootSize); } // Empty for the root.
    const char* original() const { return path().empty() ? "/" : text.cString() + rootSize; }
    const char* written() const { return text.cString(); }
    // A folder in both layers is the original, so that its inode number stays the same throughout the run.
    const char* actual() const { return hasWritten && !isMergedFolder() ? written() : original(); }

    bool exists() const { return type != 0; }
    bool isFolder() const { return S_ISDIR(type); }
    bool isMergedFolder() const { return isFolder() && hasOriginal && hasWritten; }
    bool isSpecial() const { return exists() && !isFolder() && !S_ISREG(type) && !S_ISLNK(type); }
    bool isExempt() const;
    bool parentHasOriginal() const { return originalFolderSize >= parentOf(path()).size(); }
    bool parentHasWritten() const { return writtenFolderSize >= parentOf(path()).size(); }

    mode_t type = S_IFDIR;
    bool hasOriginal = true;
    bool hasWritten = true;
    bool diverted = false; // The kernel, given the caller's own words, would arrive somewhere else.
    bool followedLink = false;
    bool endsInSlash = false;
    size_t trailingDots = 0; // 1 after ".", 2 after "..".

private:
    int walk(Path& remaining, LastLink lastLink);
    int followLink(Path& remaining, size_t consumed, bool& followed);
    void returnToFolder(size_t size);

    Path text; // written/<path>, which holds the original's path as its tail.
    size_t rootSize;
    // How much of the path is a folder in each layer.
    size_t originalFolderSize = 0;
    size_t writtenFolderSize = 0;
};

} // namespace sleuth::files

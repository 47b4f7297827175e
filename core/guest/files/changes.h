#pragma once

#include "core/guest/files/location.h"

#include <linux/openat2.h>

// Changes to the view. The kernel sees only written/, so the errors that the originals would cause are found here.
// After a successful prepare..., the caller applies its own call to location.actual().
namespace sleuth::files {

// Who may change an attribute.
enum class Permitted { Owner, OwnerOrWriter };

bool opensForChange(uint64_t flags);
int prepareOpen(Location& location, int folder, const char* path, int flags);
int prepareOpen(Location& location, int folder, const char* path, const open_how& how);
int prepareNewEntry(Location& location, int folder, const char* path, bool isFolder = false);
int prepareAttributeChange(Location& location, Permitted permitted);
int prepareLinkSource(Location& location);

int removeEntry(int folder, const char* path, bool isFolder);
int renameEntry(int fromFolder, const char* fromPath, int toFolder, const char* toPath, unsigned flags);

// The file whose mode and owner apply to the location.
const char* attributeHolder(const Location& location);

} // namespace sleuth::files

#pragma once

#include "core/guest/files/location.h"

// Brings originals into written/, where the run may change them. None of this alters what the view shows.
namespace sleuth::files {

enum class Contents { Keep, Drop };

// Makes the folders in written/ that lead to the location.
int makeWrittenParents(const Location& location);

// Copies a file. A folder gets only an empty twin, for new entries to go into.
int copyUp(Location& location, Contents contents = Contents::Keep);

// Like copyUp, but a folder's twin also takes over the folder's mode, owner and times.
int copyUpWithAttributes(Location& location);

// Copies a file or a whole tree and takes the original out of the view, so that the copy can be moved.
int detachFromOriginal(Location& location);

} // namespace sleuth::files

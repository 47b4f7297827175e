#pragma once

#include <string_view>

namespace sleuth::files {

// Facts about an original that written/ cannot hold. A mark is never taken back, so processes need no lock.
// The marked path's parent always exists in written/, which spares most lookups the search for a mark.
enum class Mark {
    Removed,      // The original, with everything below it, is out of the view.
    OwnAttributes // The original folder is in the view, but with the mode and owner of its twin in written/.
};

bool hasMark(std::string_view path, Mark mark);
int setMark(std::string_view path, Mark mark);

} // namespace sleuth::files

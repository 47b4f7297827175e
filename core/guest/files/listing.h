#pragma once

#include "core/guest/files/location.h"

#include <dirent.h>

namespace sleuth::files {

// The entries of a folder in the view, at one moment. The originals keep their order, because a script that does not
// sort its data files should meet them in the usual one.
class Listing {
public:
    Listing() = default;
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;
    ~Listing();

    int read(const Location& folder);

    // Null at the end.
    dirent* next();
    const char* nextName(); // Skips "." and "..".

    size_t position = 0;

private:
    int addOriginals(const Location& folder);
    int addWritten(const Location& folder);
    int add(const dirent& entry);

    char* records = nullptr;
    size_t size = 0;
    size_t capacity = 0;
};

} // namespace sleuth::files

#pragma once

#include "core/guest/files/location.h"

#include <cstdint>
#include <dirent.h>

namespace sleuth::files {

// The entries of a folder at one moment. Until they are arranged they have the disk's order, the run's own files last.
class Listing {
public:
    Listing() = default;
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;
    ~Listing();

    int read(const Location& folder); // Both layers of the view.
    int read(int descriptor);

    size_t nameCount() const { return names; } // Without "." and "..".

    // Sorted bytewise at level 0, reversed at 1, and from 2 on shuffled by the level. "." and ".." come first.
    int arrange(std::uint32_t level);

    // Null at the end.
    dirent* next();
    const char* nextName(); // Skips "." and "..".

    size_t position = 0;

private:
    int addOriginals(const Location& folder);
    int addWritten(const Location& folder);
    int add(const dirent& entry);
    int reserve(size_t bytes);

    char* records = nullptr; // Each one's d_off is the position of the next.
    size_t names = 0;
    size_t size = 0;
    size_t capacity = 0;
};

} // namespace sleuth::files

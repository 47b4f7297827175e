#pragma once

// The blocks of main memory, and the lock that guards all that is known of them.

#include "core/guest/heap/block_table.h"

#include <pthread.h>

namespace sleuth::heap {

inline pthread_mutex_t heapMutex = PTHREAD_MUTEX_INITIALIZER;
inline constinit BlockTable blocks;
/// It may lie on a device.
inline constinit std::span<const std::byte> lastSelected;

/// A fault inside the allocator must not wait for the allocator.
inline thread_local volatile bool holdsLock = false;

struct Lock {
    Lock() {
        pthread_mutex_lock(&heapMutex);
        holdsLock = true;
    }
    ~Lock() {
        holdsLock = false;
        pthread_mutex_unlock(&heapMutex);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
};

} // namespace sleuth::heap

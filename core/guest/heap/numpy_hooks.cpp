// NumPy keeps freed blocks under 1,024 bytes in a cache, where neither fills nor the quarantine reach them.
// These hooks take it out of use. The structs mirror NumPy's stable C ABI, so no NumPy is needed to build.

#include "core/guest/heap/numpy_hooks.h"

#include "core/guest/export.h"
#include "core/guest/heap/heap.h"
#include "core/guest/heap/witness.h"

#include <cstdint>

namespace heap = sleuth::heap;

namespace {

struct DataHandler {
    char name[127];
    std::uint8_t version;
    void* context;
    void* (*allocate)(void*, std::size_t);
    void* (*allocateZeroed)(void*, std::size_t, std::size_t);
    void* (*reallocate)(void*, void*, std::size_t);
    void (*release)(void*, void*, std::size_t);
};

struct ObjectHead {
    std::ptrdiff_t references;
    void* type;
};

struct Descriptor {
    ObjectHead head;
    void* scalarType;
    char kind;
    char typeCode;
    char byteOrder;
    char flags;
};

struct Array {
    ObjectHead head;
    void* data;
    int axes;
    void* shape;
    void* strides;
    void* base;
    Descriptor* descriptor;
    int flags;
};

struct ArrayType {
    ObjectHead head;
    std::ptrdiff_t variableSize;
    const char* name;
    std::ptrdiff_t basicSize;
    std::ptrdiff_t itemSize;
    void (*destroy)(Array*);
};

void (*destroyByNumPy)(Array*) = nullptr;
heap::Interval oldNumPyCode{1, 0};

void destroyWithoutCaching(Array* array) {
    constexpr int ownsData = 0x4;
    constexpr char holdsObjects = 0x1;
    void* data = nullptr;
    if ((array->flags & ownsData) != 0 && (array->descriptor->flags & holdsObjects) == 0) {
        data = array->data;
        array->flags &= ~ownsData;
    }
    destroyByNumPy(array);
    heap::release(data);
}

} // namespace

bool heap::isOldNumPy(const void* caller) {
    return oldNumPyCode.contains(reinterpret_cast<std::uintptr_t>(caller));
}

/// For NumPy 1.22 and later. The default handler is edited in place: one set with PyDataMem_SetHandler
/// would not reach new threads.
SLEUTH_EXPORT void tensorsleuth_numpy_edit_handler(DataHandler* handler) {
    handler->allocate = [](void*, std::size_t size) { return heap::allocate({.size = size, .holdsTensor = true}); };
    handler->allocateZeroed = [](void*, std::size_t count, std::size_t size) {
        return heap::allocate({.size = count * size, .zeroed = true, .holdsTensor = true});
    };
    handler->reallocate = [](void*, void* data, std::size_t size) {
        return heap::reallocate(data, {.size = size, .holdsTensor = true});
    };
    handler->release = [](void*, void* data, std::size_t) { heap::release(data); };
}

/// For older NumPy, which has no handlers: an array's data is taken from it before NumPy can cache it.
SLEUTH_EXPORT void tensorsleuth_numpy_edit_array_type(ArrayType* type) {
    destroyByNumPy = type->destroy;
    oldNumPyCode = heap::codeAround(reinterpret_cast<std::uintptr_t>(destroyByNumPy));
    type->destroy = destroyWithoutCaching;
}

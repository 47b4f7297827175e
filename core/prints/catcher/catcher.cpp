// Python's ctypes can call libtorch's printer, but cannot catch what it throws. This needs no header of torch's.

#include <cstdint>
#include <cstdio>
#include <exception>

/// `at::print(std::ostream&, const at::Tensor&, int64_t)`, which is all that `operator<<` calls.
/// A tensor is one pointer, to its implementation.
using Print = void* (*)(void* stream, void* const* tensor, std::int64_t lineWidth);

/// Gives null, or the exception's message.
extern "C" const char* tensorsleuth_print(Print print, void* stream, void* implementation, std::int64_t lineWidth) {
    static char message[1000];
    try {
        print(stream, &implementation, lineWidth);
        return nullptr;
    } catch (const std::exception& failure) {
        std::snprintf(message, sizeof message, "%s", failure.what());
        return message;
    }
}

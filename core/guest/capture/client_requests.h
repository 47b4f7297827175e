#pragma once

// Valgrind's client requests. Where its headers are missing they do what they do outside Valgrind: nothing.

#ifdef TENSORSLEUTH_HAS_VALGRIND_HEADERS
#include <valgrind/memcheck.h>
#else
namespace sleuth::capture {
template <typename... Ignored>
int noRequest(const Ignored&...) {
    return 0;
}
} // namespace sleuth::capture
#define RUNNING_ON_VALGRIND sleuth::capture::noRequest()
#define VALGRIND_DISABLE_ERROR_REPORTING sleuth::capture::noRequest()
#define VALGRIND_ENABLE_ERROR_REPORTING sleuth::capture::noRequest()
#define VALGRIND_GET_VBITS sleuth::capture::noRequest
#define VALGRIND_MAKE_MEM_DEFINED sleuth::capture::noRequest
#define VALGRIND_CHECK_MEM_IS_DEFINED sleuth::capture::noRequest
#define VALGRIND_PRINTF sleuth::capture::noRequest
#endif

namespace sleuth::capture {

/// Of VALGRIND_GET_VBITS. With any other answer it has left the buffer as it was.
inline constexpr unsigned bitsWereRead = 1;

} // namespace sleuth::capture

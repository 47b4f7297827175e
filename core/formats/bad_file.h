#pragma once

#include <stdexcept>

namespace sleuth {

/// A file that cannot be read. Whatever takes a path names the file and the cause in the message, for the user.
struct BadFile : std::runtime_error {
    using runtime_error::runtime_error;
};

} // namespace sleuth

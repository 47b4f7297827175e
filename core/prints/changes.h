#pragma once

#include "core/formats/printed/printed_tensor.h"

namespace sleuth {

struct PrintChanges {
    /// Each a clause that is the same for all prints with that change, such as "`layout=` is new".
    std::vector<std::string> kinds;
    /// Keywords that describe the tensor's place in a program, which a rebuilt one lacks. They are not compared.
    std::vector<std::string> passedOver;
};

/// How today's print of a rebuilt tensor differs from the `old` one, which reads `oldText`.
[[nodiscard]] PrintChanges changesBetween(const PrintedTensor& old, std::string oldText, std::string todayText,
                                          bool ignoresWhiteSpace);

} // namespace sleuth

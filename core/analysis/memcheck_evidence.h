#pragma once

// What memcheck adds to a case. Data only: core/memcheck fills it.

#include "core/tensor/element_set.h"

#include <map>
#include <string>

namespace sleuth {

struct MemcheckEvidence {
    /// By capture name, the elements with an undefined bit.
    std::map<std::string, ElementSet> undefined;
};

} // namespace sleuth

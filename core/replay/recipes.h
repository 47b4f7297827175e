#pragma once

#include "core/model/groups.h"
#include "core/replay/plain_recipe.h"

namespace sleuth {

/// What might show a fault, the simplest first, without `command` and not yet run. `script` is null for a C++ program.
[[nodiscard]] std::vector<PlainRecipe> recipesToTry(const Case& found, const FindingGroup& fault,
                                                    const KeptFile* script);

/// Whether a line is a driver's print of the fault's first element, with the very value that the case has for it.
[[nodiscard]] bool showsElement(const std::string& line, const FindingGroup::InCapture& fault);

} // namespace sleuth

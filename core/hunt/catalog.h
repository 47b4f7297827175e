#pragma once

// Which operators and dtypes a hunt covers, and in what order.

#include "core/hunt/hunt.h"

namespace sleuth {

struct ListedOperator {
    std::string name;
    /// Without its variant: "div" for "div.floor_rounding".
    std::string family;
    std::vector<std::string> dtypes;
    /// Why it is not hunted, or nothing.
    std::string leftOut;
};

/// Without blanks around names, with "float32" for "torch.float", and with the whole path of the calls.
[[nodiscard]] HuntSettings normalized(HuntSettings settings);

/// Sets the cells, all pending, what is left out, and the catalog's digest, from the hunt's settings and shards.
/// Throws CannotRun if a pattern or a dtype chooses nothing.
void planCells(Hunt& hunt, std::vector<ListedOperator> operators, const std::string& digestOfSources);

/// The most used dtypes first, one of each kind, so that a hunt on a budget meets every operator.
void sortCells(std::vector<Cell>& cells);

} // namespace sleuth

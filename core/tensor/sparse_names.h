#pragma once

#include <string_view>

namespace sleuth {

/// What torch calls the two index parts of a compressed layout, and the lines that the first one divides it into.
struct CompressedNames {
    std::string_view compressed;
    std::string_view plain;
    std::string_view line;
};

[[nodiscard]] inline CompressedNames compressedNames(std::string_view layout) {
    return layout == "sparse_csr" || layout == "sparse_bsr" ? CompressedNames{"crow_indices", "col_indices", "row"}
                                                            : CompressedNames{"ccol_indices", "row_indices", "column"};
}

} // namespace sleuth

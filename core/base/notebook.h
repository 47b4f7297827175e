#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sleuth {

/// A notebook, or one of its cells, which a source line names as in "train.ipynb#cell3".
struct NotebookPath {
    std::string file;
    /// Counts cells of every kind from 1, as an editor does; 0 for the whole notebook.
    std::size_t cell = 0;
};

/// Nothing for any other path.
[[nodiscard]] std::optional<NotebookPath> notebookPath(std::string_view path);

/// The text of one cell; for cell 0, of all code cells, each under its number. Empty if there is no such thing.
[[nodiscard]] std::string notebookCode(std::string_view bytes, std::size_t cell);

} // namespace sleuth

#include "core/base/notebook.h"

#include "core/base/text.h"

#include <nlohmann/json.hpp>
#include <strings.h>

#include <charconv>

namespace sleuth {

std::optional<NotebookPath> notebookPath(std::string_view path) {
    constexpr std::string_view cellMark = "#cell";
    constexpr std::string_view suffix = ".ipynb";
    std::size_t cell = 0;
    if (const std::size_t mark = path.rfind(cellMark); mark != std::string_view::npos) {
        const char* end = path.data() + path.size();
        if (std::from_chars(path.data() + mark + cellMark.size(), end, cell).ptr == end)
            path = path.substr(0, mark);
        else
            cell = 0;
    }
    if (path.size() < suffix.size() ||
        ::strncasecmp(&path[path.size() - suffix.size()], suffix.data(), suffix.size()) != 0)
        return std::nullopt;
    return NotebookPath{std::string(path), cell};
}

std::string notebookCode(std::string_view bytes, std::size_t cell) {
    try {
        const auto notebook = nlohmann::json::parse(decodeText(bytes));
        std::string code;
        for (std::size_t number = 0; const auto& each : notebook.at("cells")) {
            if (++number != cell && (cell != 0 || each.at("cell_type") != "code"))
                continue;
            if (cell == 0)
                code += (code.empty() ? "# Cell " : "\n\n# Cell ") + std::to_string(number) + "\n";
            // A list of lines, or one string, which iterates as itself.
            for (const auto& piece : each.at("source"))
                code += piece.get<std::string>();
        }
        return code;
    } catch (const nlohmann::json::exception&) {
        return "";
    }
}

} // namespace sleuth

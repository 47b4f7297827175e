#include "core/run/source_text.h"

#include "core/run/workspace.h"

#include <nlohmann/json.hpp>

namespace sleuth {

std::string readSource(const std::string& file) {
    constexpr std::string_view cellMark = "#cell";
    const std::size_t mark = file.rfind(cellMark);
    if (mark == std::string::npos || !std::string_view(file).substr(0, mark).ends_with(".ipynb"))
        return readFile(file);
    try {
        const auto notebook = nlohmann::json::parse(readFile(file.substr(0, mark)));
        std::string text;
        // A list of lines, or one string, which iterates as itself.
        for (const auto& piece :
             notebook.at("cells").at(std::stoul(file.substr(mark + cellMark.size())) - 1).at("source"))
            text += piece.get<std::string>();
        return text;
    } catch (const std::exception&) {
        return "";
    }
}

} // namespace sleuth

#include "core/base/source_text.h"

#include "core/base/files.h"

#include <nlohmann/json.hpp>

namespace sleuth {

std::string readSource(const std::string& file) {
    constexpr std::string_view cellMark = "#cell";
    const std::size_t mark = file.rfind(cellMark);
    if (std::error_code absent; mark == std::string::npos || std::filesystem::exists(file, absent))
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

bool isUsersSource(const std::string& file) {
    for (const char* library :
         {"/include/c++/", "/include/ATen/", "/include/c10/", "/include/torch/", "/aten/src/ATen/", "/include/oneapi/",
          "/include/tensorsleuth/", "/site-packages/", "/dist-packages/"})
        if (file.find(library) != std::string::npos)
            return false;
    // Not all of /usr: containers keep the user's project in /usr/src, and our scenarios lie in /usr/share.
    for (const char* system : {"/usr/include/", "/usr/lib/", "/usr/local/include/", "/usr/local/lib/"})
        if (file.starts_with(system))
            return false;
    std::error_code ignored;
    return file.starts_with('/') && std::filesystem::exists(file, ignored);
}

} // namespace sleuth

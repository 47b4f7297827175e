#include "core/present/words/short_names.h"

#include <filesystem>

namespace sleuth {
namespace {

constexpr std::size_t bytesAtEachEnd = 20;

/// Back to the start of a UTF-8 character.
std::size_t characterAt(const std::string& text, std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80U)
        --at;
    return at;
}

} // namespace

std::string conditionsText(const Run& run) {
    if (run.savedAs.empty())
        return labelOf(run);
    const std::filesystem::path path = run.savedAs;
    const std::filesystem::path file = path.has_filename() ? path : path.parent_path();
    return file.parent_path().filename() / file.filename();
}

std::string shortName(const std::string& captureName) {
    if (captureName.size() <= 2 * bytesAtEachEnd + 2)
        return captureName;
    return captureName.substr(0, characterAt(captureName, bytesAtEachEnd)) + "…" +
           captureName.substr(characterAt(captureName, captureName.size() - bytesAtEachEnd));
}

} // namespace sleuth

#include "core/present/terminal/style.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace sleuth {

Style Style::forDescriptor(int descriptor) {
    const char* refusal = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return {::isatty(descriptor) != 0 && !(refusal && *refusal) && terminal && std::string_view(terminal) != "dumb"};
}

std::string Style::plain(std::string_view text) const {
    std::string shown;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        // Terminals also obey U+0080 to U+009F.
        const bool wideControl =
            byte == 0xC2 && at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) < 0xA0;
        if (wideControl)
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++at]));
        else if ((byte < 0x20 && byte != '\t') || byte == 0x7F)
            shown += fmt::format("\\x{:02x}", byte);
        else
            shown += text[at];
    }
    return shown;
}

std::string Style::cause(Cause cause, std::string_view text) const {
    return wrap(isMemoryCause(cause) ? "1;31" : cause == Cause::Rng ? "1;36" : "1;33", text);
}

std::string Style::verdict(Verdict verdict, std::string_view text) const {
    return wrap(verdict == Verdict::Stable ? "1;34" : verdict == Verdict::Diverges ? "1;31" : "1;33", text);
}

std::string Style::wrap(std::string_view code, std::string_view text) const {
    return coloured ? fmt::format("\x1b[{}m{}\x1b[0m", code, plain(text)) : plain(text);
}

} // namespace sleuth

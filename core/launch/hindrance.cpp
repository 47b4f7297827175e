#include "core/launch/hindrance.h"

#include "core/guest/files/hindrances.h"
#include "core/model/catalogue.h"

namespace sleuth {

Message hindranceOf(const std::filesystem::path& view, const Outcome& outcome, const std::string& standardError) {
    namespace hindrance = files::hindrance;
    if (outcome.finished())
        return {};
    std::error_code unknown;
    const auto has = [&](const char* name) { return std::filesystem::exists(view / name, unknown); };
    // Without the first letter, which Go writes small.
    const auto complains = [&](std::string_view words) {
        return outcome.message.find(words) != std::string::npos || standardError.find(words) != std::string::npos;
    };
    const bool wasRefused = complains("ermission denied");
    const bool missesOwnFile = complains("o such file or directory") && !is_empty(view / "written", unknown);
    if (has(hindrance::namedPipe) && wasRefused)
        return say("pipe-refused");
    if (has(hindrance::noSupervisor) && (wasRefused || missesOwnFile))
        return say("own-calls-unserved");
    if (has(hindrance::unservedCall))
        return say("own-call-failed");
    return has(hindrance::ownPort) && outcome.kind == Outcome::Kind::TimedOut ? say("port-unreachable") : Message();
}

} // namespace sleuth

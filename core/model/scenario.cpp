#include "core/model/scenario.h"

#include "core/model/catalogue.h"

namespace sleuth {

CannotRun::CannotRun(Message cause, std::string toolOutput)
    : runtime_error(inWords(cause)), message(std::move(cause)), details(std::move(toolOutput)) {}

CannotRun::CannotRun(const std::string& clause, std::string toolOutput)
    : CannotRun(say("cannot-run", clause), std::move(toolOutput)) {}

Message messageOf(const std::exception& failure) {
    const auto* obstacle = dynamic_cast<const CannotRun*>(&failure);
    return obstacle ? obstacle->message : say("cannot-run", failure.what());
}

} // namespace sleuth

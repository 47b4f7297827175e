#include "core/hunt/hunter.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>

namespace sleuth {

std::shared_ptr<ForkServer> startHuntServer(const std::string& python, const HuntSettings& settings,
                                            const std::stop_token& stop) {
    ForkServer::Setup setup{.python = python, .preimports = {"torch", "_tensorsleuth.hunt.hunter"}};
    if (settings.callsFile.empty())
        setup.preimports.emplace_back("_tensorsleuth.hunt.shipped");
    // No fill reaches a GPU's memory, and the samples would wake its driver, which does not survive a fork.
    setup.launcher.environment["CUDA_VISIBLE_DEVICES"] = "";
    return std::make_shared<ForkServer>(std::move(setup), stop);
}

Hunter::Hunter(std::shared_ptr<ForkServer> server, const HuntSettings& settings, double timeoutSeconds)
    : server_(std::move(server)), folder_(server_->workspace(), RunFolder::hunterNumber, {}),
      orders_(folder_.makeFifo("orders")), answers_(folder_.makeFifo("answers")), status_(folder_.makeFifo("status")) {
    server_->startHunter(folder_);
    send({{"calls_file", settings.callsFile},
          {"seed", settings.seed},
          {"adds_edges", settings.addsEdgeCases},
          {"timeout", timeoutSeconds}});
}

void Hunter::send(const nlohmann::json& message) const {
    // An order is far smaller than the FIFO, which is empty by now.
    const std::string line = message.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
    checked(static_cast<int>(::write(orders_.get(), line.data(), line.size())), "cannot reach the hunter");
}

nlohmann::json Hunter::ask(const nlohmann::json& order, const std::stop_token& stop) {
    send(order);
    std::string line;
    std::array<char, 65536> buffer{};
    while (!line.ends_with('\n')) {
        std::array<pollfd, 3> events{
            {{answers_.get(), POLLIN, 0}, {status_.get(), POLLIN, 0}, {server_->statusSource(), POLLIN, 0}}};
        waitForAny(events, stop);
        if (const ssize_t count = ::read(answers_.get(), buffer.data(), buffer.size()); count > 0)
            line.append(buffer.data(), static_cast<std::size_t>(count));
        else if (int status = 0; events[1].revents != 0 && ::read(status_.get(), &status, sizeof status) > 0)
            throw CannotRun(fmt::format("the process that {} {}",
                                        order.at("verb") == "catalog" ? "imports the operators" : "oversees the calls",
                                        describe(outcomeOfStatus(status))));
        else if (events[2].revents != 0)
            throw CannotRun("the fork server was killed during the hunt");
    }
    nlohmann::json answer = nlohmann::json::parse(line);
    if (answer.contains("error"))
        throw CannotRun(answer.at("error").get<std::string>());
    return answer;
}

} // namespace sleuth

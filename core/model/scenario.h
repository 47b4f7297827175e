#pragma once

#include "core/model/message.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace sleuth {

/// Something that keeps a scenario from being run at all. The message names the cause, for the user.
struct CannotRun : std::runtime_error {
    explicit CannotRun(Message cause, std::string toolOutput = "");
    /// For words that name no flag, and have no code of their own.
    explicit CannotRun(const std::string& clause, std::string toolOutput = "");

    Message message;

    /// Another tool's own words, such as a compiler's errors, to be shown whole. Mostly empty.
    std::string details;
};

/// What a CannotRun carries, or else the words of any other failure.
[[nodiscard]] Message messageOf(const std::exception& failure);

struct Scenario {
    /// A built-in scenario's name, or the path as the user gave it.
    std::string name;
    std::string path;
    std::vector<std::string> arguments;
    /// These are set for built-in scenarios only.
    std::string title;
    std::string link;
    /// Choose one of the variants in the file. They come before `arguments`.
    std::vector<std::string> variant;
    /// Sentences such as the right answer. They reach the report as notes of the runs.
    std::vector<std::string> notes;
    /// What its bug needs in order to show, by a name that native/needs.cpp knows; or nothing.
    std::string needs;
    /// `name` is a Python module, to be run as `python -m` does, and `path` is empty.
    bool isModule = false;

    [[nodiscard]] bool isBuiltIn() const { return !title.empty(); }
};

} // namespace sleuth

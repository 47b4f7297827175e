#pragma once

#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

namespace sleuth {

/// A file that cannot be read. Whatever takes a path names the file and the cause in the message, for the user.
struct BadFile : std::runtime_error {
    using runtime_error::runtime_error;
};

/// An array that is sound, and of a kind that we do not read. Its neighbours in an archive or folder still are.
struct UnsupportedArray : BadFile {
    using BadFile::BadFile;
};

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested())
        throw BadFile("reading was stopped");
}

/// Returns what `read` does. Its failure becomes a BadFile whose message starts with `place`.
template <typename Read>
auto readingIn(const std::string& place, const Read& read) {
    try {
        return read();
    } catch (const std::runtime_error& failure) {
        throw BadFile(place + ": " + failure.what());
    }
}

/// A word from a file, in backquotes, and cut short enough for a message.
[[nodiscard]] inline std::string quotedWord(std::string_view word) {
    constexpr std::size_t longest = 100;
    return std::string("`").append(word.substr(0, longest)).append(word.size() > longest ? "...`" : "`");
}

} // namespace sleuth

#pragma once

#include "core/formats/bad_file.h"
#include "core/formats/mapped_file.h"
#include "core/launch/workspace.h"

#include <gmock/gmock.h>

#include <random>

namespace sleuth {

class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "tensorsleuth-test-XXXXXX";
        path_ = ::mkdtemp(name.data());
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path_); }

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    [[nodiscard]] auto fileCount() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

private:
    std::filesystem::path path_;
};

inline Blob blobOf(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    return Blob({bytes.begin(), bytes.end()});
}

inline std::string contentsOf(const Blob& blob) {
    return std::string(textOf(blob.read().view));
}

inline std::string randomBytes(std::mt19937& random, std::size_t count) {
    std::string bytes(count, '\0');
    for (char& byte : bytes)
        byte = static_cast<char>(random());
    return bytes;
}

/// With a few bytes changed, dropped or repeated.
inline std::string damaged(std::string bytes, std::mt19937& random) {
    for (auto count = 1 + random() % 3; count > 0 && !bytes.empty(); --count) {
        const std::size_t at = random() % bytes.size();
        const auto kind = random() % 8;
        if (kind == 0)
            bytes.erase(at, 1 + random() % 8);
        else if (kind == 1)
            bytes.insert(at, bytes.substr(random() % bytes.size(), 8));
        else if (kind < 5)
            bytes[at] = static_cast<char>(random());
        else
            bytes[at] = static_cast<char>('0' + random() % 10);
    }
    return bytes;
}

/// The message of the BadFile that `read` throws, or "accepted".
template <typename Read>
std::string refusalOf(const Read& read) {
    try {
        (void)read();
    } catch (const BadFile& refusal) {
        return refusal.what();
    }
    return "accepted";
}

} // namespace sleuth

#pragma once

#include <array>
#include <charconv>
#include <climits>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace sleuth::files {

// A path on the stack: hooks run in signal handlers, after vfork and under a malloc that counts its calls.
class Path {
public:
    Path() { text[0] = '\0'; }
    explicit Path(std::string_view first, std::string_view second = {}, std::string_view third = {}) : Path() {
        append(first).append(second).append(third);
    }

    // Once overflowed, a path reads as empty, so that no call can act on a shortened name.
    const char* cString() const { return tooLong ? "" : text.data(); }
    std::string_view view() const { return {text.data(), length}; }
    size_t size() const { return length; }
    bool overflowed() const { return tooLong; }

    Path& append(std::string_view more) { return replace(length, 0, more); }
    Path& appendName(std::string_view name) { return append("/").append(name); }
    Path& appendNumber(uint64_t number) {
        std::array<char, 20> digits{};
        return append({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
    }
    Path& replacePrefix(size_t count, std::string_view prefix) { return replace(0, count, prefix); }

    void shorten(size_t size) {
        length = size;
        text[length] = '\0';
        tooLong = false;
    }

    // Lets a system call write the text. `fill` returns the length, or a negated errno. Returns 0 or the errno.
    template <typename Fill>
    int fillWith(Fill fill) {
        const long result = fill(text.data(), text.size() - 1);
        shorten(result < 0 ? 0 : result);
        return result < 0 ? static_cast<int>(-result) : 0;
    }

private:
    Path& replace(size_t position, size_t count, std::string_view replacement) {
        if (length - count + replacement.size() >= text.size()) {
            tooLong = true;
            return *this;
        }
        char* start = text.data() + position;
        std::memmove(start + replacement.size(), start + count, length - position - count + 1);
        replacement.copy(start, replacement.size());
        length = length - count + replacement.size();
        return *this;
    }

    std::array<char, PATH_MAX> text;
    size_t length = 0;
    bool tooLong = false;
};

inline bool isWithin(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

inline std::string_view parentOf(std::string_view path) {
    return path.substr(0, path.rfind('/'));
}

inline bool isDots(std::string_view name) {
    return name == "." || name == "..";
}

} // namespace sleuth::files

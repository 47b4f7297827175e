#include "core/guest/probe/event.h"

#include "core/guest/probe/setting.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cinttypes>
#include <cstdio>

namespace sleuth::probe {
namespace {

constexpr std::size_t longestText = 1024;

/// The length of the printable UTF-8 character with which `text` begins, or 0.
std::size_t characterLength(std::string_view text) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
    const unsigned lead = byte(0);
    if (lead < 0x80)
        return lead >= ' ' ? 1 : 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length)
        return 0;
    // These bounds rule out overlong forms, surrogates and what lies past U+10FFFF.
    const unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (byte(1) < least || byte(1) > most)
        return 0;
    for (std::size_t index = 2; index < length; ++index)
        if ((byte(index) & 0xC0) != 0x80)
            return 0;
    return length;
}

} // namespace

Event::Event(const char* kind) {
    append("{");
    text("event", kind);
}

void Event::append(std::string_view piece) {
    if (piece.size() > line_.size() - size_)
        fail("cannot record the run", EMSGSIZE);
    size_ += piece.copy(line_.data() + size_, piece.size());
}

void Event::appendKey(const char* key) {
    if (line_[size_ - 1] != '{')
        append(",");
    appendQuoted(key);
    append(":");
}

void Event::appendNumber(std::int64_t value) {
    char digits[24];
    std::snprintf(digits, sizeof digits, "%" PRId64, value);
    append(digits);
}

void Event::appendQuoted(std::string_view value) {
    append("\"");
    for (const std::size_t start = size_; !value.empty() && size_ - start < longestText;) {
        const std::size_t length = characterLength(value);
        if (value[0] == '"' || value[0] == '\\')
            append("\\");
        append(length > 0 ? std::string_view(value.data(), length) : "?");
        value.remove_prefix(length > 0 ? length : 1);
    }
    append("\"");
}

Event& Event::text(const char* key, std::string_view value) {
    appendKey(key);
    appendQuoted(value);
    return *this;
}

Event& Event::number(const char* key, std::int64_t value) {
    appendKey(key);
    appendNumber(value);
    return *this;
}

Event& Event::real(const char* key, double value) {
    appendKey(key);
    char digits[32]; // Not printf, whose decimal point is the program's locale's.
    append({digits, std::to_chars(digits, digits + sizeof digits, value).ptr});
    return *this;
}

Event& Event::numbers(const char* key, std::span<const std::int64_t> values) {
    appendKey(key);
    append("[");
    for (std::size_t index = 0; index < values.size(); ++index) {
        append(index > 0 ? "," : "");
        appendNumber(values[index]);
    }
    append("]");
    return *this;
}

Event& Event::flag(const char* key, bool value) {
    appendKey(key);
    append(value ? "true" : "false");
    return *this;
}

Event& Event::beginObject(const char* key) {
    appendKey(key);
    append("{");
    return *this;
}

Event& Event::endObject() {
    append("}");
    return *this;
}

void Event::send() {
    append("}\n");
    char path[PATH_MAX + 16];
    std::snprintf(path, sizeof path, "%s/events", setting().runFolder);
    // Opened each time, because a program may close descriptors that it does not know.
    const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    for (std::size_t sent = 0; sent < size_;) {
        const ssize_t written = file < 0 ? -1 : write(file, line_.data() + sent, size_ - sent);
        if (written >= 0)
            sent += static_cast<std::size_t>(written);
        else if (file < 0 || errno != EINTR)
            fail("cannot record the run", errno);
    }
    close(file);
}

} // namespace sleuth::probe

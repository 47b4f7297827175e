#include "core/guest/probe/json_line.h"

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

} // namespace

JsonLine::JsonLine(const char* kind) {
    append("{");
    text("event", kind);
}

void JsonLine::append(std::string_view piece) {
    if (piece.size() > line_.size() - size_)
        fail("cannot record the run", EMSGSIZE);
    size_ += piece.copy(line_.data() + size_, piece.size());
}

void JsonLine::appendKey(const char* key) {
    if (line_[size_ - 1] != '{')
        append(",");
    appendQuoted(key);
    append(":");
}

void JsonLine::appendNumber(std::int64_t value) {
    char digits[24];
    std::snprintf(digits, sizeof digits, "%" PRId64, value);
    append(digits);
}

void JsonLine::appendQuoted(std::string_view value) {
    append("\"");
    for (const std::size_t start = size_; !value.empty() && size_ - start < longestText; value.remove_prefix(1)) {
        if (value[0] == '"' || value[0] == '\\')
            append("\\");
        append(static_cast<unsigned char>(value[0]) < ' ' ? "?" : std::string_view(value.data(), 1));
    }
    append("\"");
}

JsonLine& JsonLine::text(const char* key, std::string_view value) {
    appendKey(key);
    appendQuoted(value);
    return *this;
}

JsonLine& JsonLine::number(const char* key, std::int64_t value) {
    appendKey(key);
    appendNumber(value);
    return *this;
}

JsonLine& JsonLine::real(const char* key, double value) {
    appendKey(key);
    char digits[32]; // Not printf, whose decimal point is the program's locale's.
    append({digits, std::to_chars(digits, digits + sizeof digits, value).ptr});
    return *this;
}

JsonLine& JsonLine::numbers(const char* key, std::span<const std::int64_t> values) {
    appendKey(key);
    append("[");
    for (std::size_t index = 0; index < values.size(); ++index) {
        append(index > 0 ? "," : "");
        appendNumber(values[index]);
    }
    append("]");
    return *this;
}

JsonLine& JsonLine::place(const char* key, std::string_view file, std::int64_t line) {
    appendKey(key);
    append("[");
    appendQuoted(file);
    append(",");
    appendNumber(line);
    append("]");
    return *this;
}

JsonLine& JsonLine::flag(const char* key, bool value) {
    appendKey(key);
    append(value ? "true" : "false");
    return *this;
}

JsonLine& JsonLine::beginObject(const char* key) {
    appendKey(key);
    append("{");
    return *this;
}

JsonLine& JsonLine::endObject() {
    append("}");
    return *this;
}

void JsonLine::send() {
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

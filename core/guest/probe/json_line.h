#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace sleuth::probe {

/// One line of the run's `events` file: a JSON object. For events.cpp alone.
class JsonLine {
public:
    explicit JsonLine(const char* kind);

    /// Cuts a long text short, and replaces its control characters. The reader replaces what is not UTF-8.
    JsonLine& text(const char* key, std::string_view value);
    JsonLine& number(const char* key, std::int64_t value);
    /// Requires a finite value.
    JsonLine& real(const char* key, double value);
    JsonLine& numbers(const char* key, std::span<const std::int64_t> values);
    JsonLine& place(const char* key, std::string_view file, std::int64_t line);
    JsonLine& flag(const char* key, bool value);
    JsonLine& beginObject(const char* key);
    JsonLine& endObject();

    /// Ends the run if the event cannot be recorded, since a gap could pass for a clean result.
    void send();

private:
    void append(std::string_view piece);
    void appendKey(const char* key);
    void appendNumber(std::int64_t value);
    void appendQuoted(std::string_view value);

    std::array<char, 12288> line_;
    std::size_t size_ = 0;
};

} // namespace sleuth::probe

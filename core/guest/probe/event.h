#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace sleuth::probe {

/// One line of the run's `events` file: a JSON object. See core/launch/wire.cpp.
class Event {
public:
    explicit Event(const char* kind);

    /// Cuts a long text short, and replaces what is not printable UTF-8.
    Event& text(const char* key, std::string_view value);
    Event& number(const char* key, std::int64_t value);
    /// Requires a finite value.
    Event& real(const char* key, double value);
    Event& numbers(const char* key, std::span<const std::int64_t> values);
    Event& flag(const char* key, bool value);
    Event& beginObject(const char* key);
    Event& endObject();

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

#include "core/engine/difference/timings.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>

namespace sleuth {
namespace {

using Sign = Timings::Sign;

constexpr std::array unitsPerSecond{1.0, 1e3, 1e6, 1e9, 1.0 / 60, 1.0 / 3'600, 1.0 / 86'400};

bool movedWithTheStart(double before, double after) {
    const double distance = std::abs(after - before);
    for (const double units : unitsPerSecond)
        for (const std::int64_t shift : {-factors::dateShiftSeconds, factors::uptimeShiftSeconds})
            // Printing rounds, and so does a float32.
            if (const double due = static_cast<double>(shift) * units; due > 1 && std::abs(distance - due) < 0.05 * due)
                return shift != factors::uptimeShiftSeconds || std::min(before, after) >= 0.9 * units;
    return false;
}

bool followsJump(double before, double after) {
    constexpr double ratio = 300;
    const auto isDate = [](double number) {
        return std::ranges::any_of(std::array{1.0, 1e3, 1e6, 1e9}, [&](double units) {
            return std::abs(number / units - static_cast<double>(std::time(nullptr))) < 86'400;
        });
    };
    const bool grows = after > ratio * std::abs(before) && after > 20;
    const bool shrinks = before > ratio * after && after >= 0 && before != 1;
    return grows || shrinks || (isDate(before) && after - before >= factors::clockJumpSeconds);
}

bool isTiming(double before, double after, bool isFloat, Sign sign) {
    if (sign == Sign::Jump)
        return followsJump(before, after);
    // Dividing a count of nanoseconds rounds a duration by when it began.
    const bool hardlyMoved = isFloat && std::abs(after - before) < 1e-3 * std::abs(before);
    return movedWithTheStart(before, after) || (sign == Sign::TimestampOrNoFloat && (!isFloat || hardlyMoved));
}

/// Whether both hold the same part of their run's date, such as its day.
bool areTheDates(std::string_view before, std::string_view after, std::time_t start, std::time_t otherStart) {
    const auto holds = [](std::string_view word, std::time_t time, const char* format) {
        std::tm date{};
        std::array<char, 16> part{};
        std::strftime(part.data(), part.size(), format, localtime_r(&time, &date));
        const std::string_view text(part.data());
        return text.size() > 2 ? word.find(text) != std::string_view::npos : numberIn(word) == numberIn(text);
    };
    return std::ranges::any_of(std::array{"%Y", "%y", "%m", "%d", "%m%d", "%m-%d", "%b"}, [&](const char* format) {
        return holds(before, start, format) && (otherStart == 0 || holds(after, otherStart, format));
    });
}

bool isTimingWord(std::string_view before, std::string_view after, Sign sign, std::time_t start) {
    if (sign == Sign::AnyChange || hasTimeOfDay(before) || isWordOfTime(before))
        return true;
    const std::optional<double> from = numberIn(before);
    const std::optional<double> to = numberIn(after);
    if (sign == Sign::Jump) {
        double leading = 0; // As in "12.5it".
        double otherLeading = 0;
        const bool areNumbers = std::from_chars(before.begin(), before.end(), leading).ec == std::errc() &&
                                std::from_chars(after.begin(), after.end(), otherLeading).ec == std::errc();
        return (areNumbers && followsJump(leading, otherLeading)) ||
               (before.size() > 8 && !from && areTheDates(before, after, start, 0));
    }
    const bool isFloat = from && to && before.find('.') != std::string_view::npos && !before.ends_with('.');
    if (!isFloat && areTheDates(before, after, start, start + factors::dateShiftSeconds))
        return true;
    return from && to ? isTiming(*from, *to, isFloat, sign) : sign == Sign::TimestampOrNoFloat;
}

ElementSet timingsAmong(const ElementSet& elements, const TensorValue& before, const TensorValue& after, Sign sign) {
    const DType& dtype = before.dtype();
    if (dtype.kind() == DType::Kind::Opaque) {
        const bool isOfTime = dtype.name().find("time") != std::string::npos; // NumPy's datetime64 and timedelta64.
        return isOfTime || sign == Sign::TimestampOrNoFloat ? elements : ElementSet();
    }
    const ElementReader ours(before);
    const ElementReader theirs(after);
    ElementSet timings;
    std::uint64_t others = 0;
    for (const auto range : elements.ranges()) {
        for (std::uint64_t index = range.begin; index < range.end; ++index) {
            const auto from = ours.bytesAt(index).empty() ? std::nullopt : dtype.decode(ours.bytesAt(index));
            const auto to = theirs.bytesAt(index).empty() ? std::nullopt : dtype.decode(theirs.bytesAt(index));
            if (from && to && isTiming(from->real(), to->real(), dtype.epsilon() > 0, sign))
                timings.append(index);
            else
                ++others;
        }
    }
    // Among many random numbers a few pass by chance.
    return others > 4 * timings.count() ? ElementSet() : timings;
}

} // namespace

void Timings::learn(const Contrast& contrast, const CaptureChanges& changes, Sign sign) {
    const bool takesAllElse = sign == Sign::AnyChange || sign == Sign::TimestampOrNoFloat;
    const std::time_t start = contrast.reference->clock.start;
    teach(text_, contrast,
          {.takesWords = [&](std::string_view before,
                             std::string_view after) { return isTimingWord(before, after, sign, start); },
           // Progress is told more often as time flies. Fewer lines mean that a deadline has cut the work short.
           .takesLines = [&](const Words&, bool hasMore) { return takesAllElse || (sign == Sign::Jump && hasMore); }});
    RunDifference known{std::move(captures_)};
    for (auto [name, change] : changes) {
        if (!takesAllElse)
            change.reshaped = change.missing = false;
        if (sign != Sign::AnyChange && !change.elements.empty())
            change.elements = timingsAmong(change.elements, contrast.reference->find(name)->value,
                                           contrast.varied->find(name)->value, sign);
        if (change.any() || change.missing)
            known.include({{{name, change}}});
    }
    captures_ = std::move(known.captures);
}

} // namespace sleuth

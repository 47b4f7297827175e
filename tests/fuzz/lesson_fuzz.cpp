#include "core/lessons/lesson.h"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const sleuth::LessonText lesson = sleuth::parseLesson({reinterpret_cast<const char*>(data), size}, "lesson.md");
        if (lesson.title.empty() || lesson.choices.size() < 2)
            std::abort();
    } catch (const sleuth::BadLesson&) {
    }
    return 0;
}

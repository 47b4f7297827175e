#include "core/guest/probe/events.h"

#include "core/guest/probe/json_line.h"

#include <utility>

namespace sleuth::probe::events {
namespace {

/// libtorch calls its types by C's names, and reports use Python's.
void addDType(JsonLine& event, std::string_view given) {
    static constexpr std::pair<std::string_view, std::string_view> renamed[] = {{"Byte", "uint8"},
                                                                                {"Char", "int8"},
                                                                                {"Short", "int16"},
                                                                                {"Int", "int32"},
                                                                                {"Long", "int64"},
                                                                                {"Half", "float16"},
                                                                                {"Float", "float32"},
                                                                                {"Double", "float64"},
                                                                                {"ComplexHalf", "complex32"},
                                                                                {"ComplexFloat", "complex64"},
                                                                                {"ComplexDouble", "complex128"}};
    for (const auto& [torchName, name] : renamed)
        if (given == torchName)
            given = name;
    char lowered[32];
    const std::size_t length = given.copy(lowered, sizeof lowered);
    for (char& letter : std::span(lowered, length))
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
    event.text("dtype", {lowered, length});
}

void addArray(JsonLine& event, const char* key, const Array& array) {
    const auto stored = store(array, setting().blobFolder);
    addDType(event.beginObject(key), array.dtype);
    event.number("width", array.width).numbers("shape", shapeOf(array));
    event.text("digest", stored.digest).text("undefined", stored.undefinedBits).endObject();
}

void sendWithValue(JsonLine& event, const Value& value) {
    event.beginObject("value").text("layout", value.layout).text("device", value.device);
    addArray(event.numbers("shape", shapeOf(value)), "values", value.values);
    event.beginObject("parts");
    for (const Array& part : partsOf(value))
        addArray(event, part.part, part);
    event.endObject().endObject().send();
}

} // namespace

void started(int process) {
    JsonLine("started").number("process", process).send();
}

void ended() {
    JsonLine("ended").text("kind", "finished").text("what", "").text("message", "").place("at", "", 0).send();
}

void library(const char* name, const char* version) {
    JsonLine("library").text("name", name).text("version", version).send();
}

void canary(const char* allocator, bool showsFill) {
    JsonLine("canary").text("allocator", allocator).flag("shows_fill", showsFill).send();
}

void omission(const char* name, std::string_view reason) {
    JsonLine("omission").text("name", name).text("role", "probed").text("reason", reason).send();
}

void capture(const char* name, const Value& value) {
    JsonLine event("capture");
    event.text("name", name).text("role", "probed").place("at", value.file, value.line);
    sendWithValue(event.flag("repeats", false).number("storage", 0), value);
}

void answer(const char* captureName, const Value& value, const Tolerance& tolerance) {
    JsonLine event("answer");
    event.text("name", captureName).beginObject("tolerance");
    if (tolerance.relative)
        event.real("rtol", *tolerance.relative);
    if (tolerance.absolute)
        event.real("atol", *tolerance.absolute);
    sendWithValue(event.endObject(), value);
}

} // namespace sleuth::probe::events

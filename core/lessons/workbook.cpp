#include "core/lessons/workbook.h"

#include "core/base/files.h"
#include "core/base/output_file.h"
#include "core/lessons/course.h"

#include <nlohmann/json.hpp>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

std::size_t hashOf(const fs::path& file) {
    return std::hash<std::string>()(readFile(file));
}

fs::path workbooksFolder() {
    return (userDataFolder() / "work").lexically_normal();
}

} // namespace

bool isInWorkbook(const fs::path& file) {
    return file.lexically_normal().parent_path().parent_path() == workbooksFolder();
}

Workbook::Workbook(const Lesson& lesson)
    : exercise_(lesson.exercise), companions_(lesson.companions),
      script_(workbooksFolder() / lesson.name / lesson.exercise.filename()),
      record_(script_.parent_path() / ".progress.json") {
    auto record = nlohmann::json::parse(readFile(record_), nullptr, false);
    if (!record.is_object())
        return;
    solved_ = record["solved"] == true;
    if (record["handed_out"].is_number_unsigned())
        handedOutHash_ = record["handed_out"];
    if (record["prediction"].is_number_unsigned() && record["prediction"] < lesson.choices.size())
        prediction_ = record["prediction"].get<std::size_t>();
}

std::string_view Workbook::state() const {
    std::error_code ignored;
    const bool edited = fs::exists(script_, ignored) && hashOf(script_) != handedOutHash_;
    return solved_ ? "solved" : prediction_ || edited ? "begun" : "";
}

void Workbook::begin() {
    fs::create_directories(script_.parent_path());
    for (const fs::path& file : companions_)
        replaceFile(script_.parent_path() / file.filename(), readFile(file));
    if (!fs::exists(script_) || (hashOf(script_) == handedOutHash_ && hashOf(exercise_) != handedOutHash_))
        copyExercise();
}

void Workbook::startOver() {
    prediction_.reset();
    solved_ = false;
    fs::create_directories(script_.parent_path());
    copyExercise();
}

void Workbook::predict(std::size_t choice) {
    prediction_ = choice;
    save();
}

void Workbook::markSolved() {
    solved_ = true;
    save();
}

void Workbook::copyExercise() {
    replaceFile(script_, readFile(exercise_));
    handedOutHash_ = hashOf(script_);
    save();
}

void Workbook::save() const {
    nlohmann::json record{{"solved", solved_}, {"handed_out", handedOutHash_}};
    if (prediction_)
        record["prediction"] = *prediction_;
    replaceFile(record_, record.dump() + "\n");
}

} // namespace sleuth

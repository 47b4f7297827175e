#include "core/model/run.h"

#include <fmt/core.h>

namespace sleuth {

std::string describe(const SourceLine& at) {
    return fmt::format("{}:{}", at.file.substr(at.file.find_last_of('/') + 1), at.line);
}

std::string describe(const Outcome& outcome) {
    const std::string place = outcome.at.known() ? " at " + describe(outcome.at) : "";
    const std::string firstLine = outcome.message.substr(0, std::min<std::size_t>(outcome.message.find('\n'), 300));
    const std::string message = firstLine.empty() ? "" : ": " + firstLine;
    switch (outcome.kind) {
    case Outcome::Kind::Finished:
        break;
    case Outcome::Kind::Raised:
        return "raised " + outcome.what + place + message;
    case Outcome::Kind::Exited:
        return "exited with status " + outcome.what + place + message;
    case Outcome::Kind::Crashed:
        return (outcome.what == "SIGKILL" ? "was killed, perhaps for lack of memory" : "crashed with " + outcome.what) +
               place + message;
    case Outcome::Kind::TimedOut:
        return "was still running after " + outcome.message;
    case Outcome::Kind::Flooded:
        return "printed more than the limit of " + outcome.what;
    }
    return "finished";
}

std::string_view nameWithoutTurn(std::string_view name) {
    const std::size_t mark = name.find_last_not_of("0123456789");
    return mark != std::string_view::npos && mark + 1 < name.size() && name[mark] == '#' ? name.substr(0, mark) : name;
}

const std::string& plainNameOf(const Capture& capture) {
    const bool isPlainer = !capture.title.empty() && !capture.labels;
    return isPlainer && capture.title.size() < capture.name.size() ? capture.title : capture.name;
}

std::string processOf(const Capture& capture) {
    if (capture.rank)
        return fmt::format("rank {}", *capture.rank);
    return capture.worker == 0 ? "" : fmt::format("worker {}", capture.worker);
}

std::optional<std::string> rowLabelOf(const Capture& capture, std::uint64_t index) {
    if (!capture.labels || !capture.labels->rows)
        return std::nullopt;
    const DenseArray& rows = *capture.labels->rows;
    if (index >= elementCount(rows.shape))
        return std::nullopt;
    return ElementReader({.shape = rows.shape, .values = rows}).textAt(index);
}

std::string elementText(const Capture& capture, std::uint64_t index) {
    const std::optional<std::string> row = rowLabelOf(capture, index);
    if (!row || !capture.labels)
        return indexText(capture.value.shape, index);
    const std::string& column = capture.labels->column;
    return fmt::format("row {}{}{}", *row, column.empty() ? "" : ", column ", column);
}

void Run::add(Capture capture) {
    // A label may itself look like a numbered name, as "out#2" does.
    while (!indexByName_.try_emplace(capture.name, captures.size()).second)
        capture.name += "'";
    captures.push_back(std::move(capture));
}

const Capture* Run::find(const std::string& name) const {
    const auto found = indexByName_.find(name);
    return found == indexByName_.end() ? nullptr : &captures[found->second];
}

const heap::StrayWrite* findLike(const heap::StrayWrite& write, const Run& run) {
    for (const heap::StrayWrite& other : run.heap.strayWrites)
        if (other.block.size == write.block.size && other.afterFree == write.afterFree)
            return &other;
    return nullptr;
}

} // namespace sleuth

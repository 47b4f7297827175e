#include "core/compare/pairing.h"

#include "core/formats/printed_file.h"
#include "core/model/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

void admitElidedPrints(TensorFile& file) {
    for (const UnreadTensor& unread : file.unread)
        if (const auto& print = unread.print)
            file.tensors.push_back({unread.name, print->tensor.value, !print->tensor.label.empty(), true, {}, print});
    std::erase_if(file.unread, [](const UnreadTensor& unread) { return unread.print != nullptr; });
}

std::vector<Message> nameLoneArraysAlike(std::vector<TensorFile>& files) {
    std::vector<NamedTensor*> lone;
    std::set<std::string> namesInOthers;
    for (TensorFile& file : files) {
        if (file.tensors.size() == 1 && file.unread.empty())
            lone.push_back(&file.tensors[0]);
        else
            for (const NamedTensor& tensor : file.tensors)
                namesInOthers.insert(tensor.name);
    }
    // One that has a namesake among several is paired with that.
    const auto hasNamesake = [&](const NamedTensor* tensor) { return namesInOthers.contains(tensor->name); };
    const auto paired = std::ranges::find_if(lone, hasNamesake);
    const auto named = paired != lone.end() ? paired : std::ranges::find(lone, true, &NamedTensor::named);
    const auto isLikeFirst = [&](const NamedTensor* tensor) { return tensor->name == lone[0]->name; };
    if (std::ranges::all_of(lone, isLikeFirst))
        return {};
    const std::string name = named == lone.end() ? "array" : (*named)->name;
    std::vector<Message> notes;
    for (NamedTensor* tensor : lone) {
        if (hasNamesake(tensor))
            continue;
        if (tensor->named && tensor->name != name)
            notes.push_back(say("paired-alone", tensor->name, name));
        tensor->name = name;
    }
    return notes;
}

/// In the order of the text, by what a folder puts before their labels.
std::map<std::string, std::vector<NamedTensor*>> printsByText(TensorFile& file) {
    std::map<std::string, std::vector<NamedTensor*>> texts;
    for (NamedTensor& tensor : file.tensors) {
        if (!tensor.print)
            continue;
        const std::string& label = tensor.print->tensor.label;
        texts[tensor.name.substr(0, tensor.name.rfind(label.empty() ? "array " : label))].push_back(&tensor);
    }
    for (auto& [name, prints] : texts)
        std::ranges::sort(prints, {}, [](const NamedTensor* tensor) { return tensor->print->tensor.span.begin; });
    return texts;
}

/// Whether they are as many, and no label that both have stands at another place.
bool lineUp(const std::vector<NamedTensor*>& ours, const std::vector<NamedTensor*>& theirs) {
    std::set<std::string_view> names;
    for (const NamedTensor* tensor : ours)
        names.insert(tensor->name);
    return std::ranges::equal(ours, theirs, [&](const NamedTensor* one, const NamedTensor* other) {
        return one->name == other->name || !names.contains(other->name);
    });
}

/// In a log, a label takes in what else is on its line, such as a loss or the time.
void pairPrintsByPosition(std::vector<TensorFile>& files, std::vector<Message>& notes) {
    std::map<std::string, std::vector<NamedTensor*>> firsts;
    std::string example;
    for (TensorFile& file : files) {
        for (const auto& [text, prints] : printsByText(file)) {
            const std::vector<NamedTensor*>& first = firsts.try_emplace(text, prints).first->second;
            if (!lineUp(first, prints))
                continue;
            for (std::size_t index = 0; index < prints.size(); ++index) {
                if (example.empty() && prints[index]->name != first[index]->name)
                    example = fmt::format("`{}` with `{}`", prints[index]->name, first[index]->name);
                prints[index]->name = first[index]->name;
            }
        }
    }
    if (!example.empty())
        notes.push_back(say("paired-by-position", example));
}

void shapeElidedPrints(std::vector<TensorFile>& files) {
    std::map<std::string, Shape> shapes;
    for (const TensorFile& file : files)
        for (const NamedTensor& tensor : file.tensors)
            if (!holdsShownOnly(tensor))
                shapes.emplace(tensor.name, tensor.value.shape);
    for (TensorFile& file : files) {
        for (NamedTensor& tensor : file.tensors) {
            if (!holdsShownOnly(tensor) || !shapes.contains(tensor.name))
                continue;
            if (std::optional<NamedTensor> whole = withShape(tensor.print, shapes[tensor.name])) {
                tensor.value = std::move(whole->value);
                tensor.hidden = std::move(whole->hidden);
            }
        }
    }
}

} // namespace

std::vector<Message> pairUp(std::vector<TensorFile>& files) {
    std::ranges::for_each(files, admitElidedPrints);
    std::vector<Message> notes = nameLoneArraysAlike(files);
    pairPrintsByPosition(files, notes);
    shapeElidedPrints(files);
    return notes;
}

bool holdsShownOnly(const NamedTensor& tensor) {
    return tensor.print && tensor.print->tensor.elided() && tensor.hidden.empty();
}

} // namespace sleuth

#include "core/compare/pairing.h"

#include "core/formats/printed_file.h"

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

std::vector<std::string> nameLoneArraysAlike(std::vector<TensorFile>& files) {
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
    std::vector<std::string> notes;
    for (NamedTensor* tensor : lone) {
        if (hasNamesake(tensor))
            continue;
        if (tensor->named && tensor->name != name)
            notes.push_back(
                fmt::format("`{}` is the only array in its file, so it was compared with `{}`.", tensor->name, name));
        tensor->name = name;
    }
    return notes;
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

std::vector<std::string> pairUp(std::vector<TensorFile>& files) {
    std::ranges::for_each(files, admitElidedPrints);
    std::vector<std::string> notes = nameLoneArraysAlike(files);
    shapeElidedPrints(files);
    return notes;
}

bool holdsShownOnly(const NamedTensor& tensor) {
    return tensor.print && tensor.print->tensor.elided() && tensor.hidden.empty();
}

} // namespace sleuth

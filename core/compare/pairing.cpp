#include "core/compare/pairing.h"

#include "core/formats/plain_value.h"
#include "core/formats/printed_file.h"
#include "core/model/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace sleuth {
namespace {

void admitElidedPrints(TensorFile& file) {
    for (const UnreadTensor& unread : file.unread)
        if (const auto& print = unread.print)
            file.tensors.push_back({unread.name, print->tensor.value, !print->tensor.label.empty(), true, {}, print});
    std::erase_if(file.unread, [](const UnreadTensor& unread) { return unread.print != nullptr; });
}

/// A table with a header meets a lone array as a whole, unless that is named after one of its columns.
void joinColumns(std::vector<TensorFile>& files) {
    for (TensorFile& table : files) {
        const auto wantsWhole = [&](const TensorFile& other) {
            return &other != &table && other.tensors.size() == 1 &&
                   std::ranges::count(table.tensors, other.tensors[0].name, &NamedTensor::name) == 0 &&
                   !(other.tensors[0].columns && other.tensors[0].named);
        };
        if (table.wholeTable && std::ranges::any_of(files, wantsWhole)) {
            table.tensors = {*table.wholeTable};
            table.tensors[0].name = "array";
        }
    }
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

/// A value that only one file has is no difference if the others have no place for it.
void admitPlainValues(std::vector<TensorFile>& files, std::vector<Message>& notes) {
    std::map<std::string, std::size_t> holders;
    for (TensorFile& file : files) {
        std::set<std::string> taken;
        for (const NamedTensor& tensor : file.tensors)
            holders[*taken.insert(tensor.name).first] += 1;
        for (NamedTensor& value : file.plainValues) {
            while (!taken.insert(value.name).second)
                value.name += "'";
            ++holders[value.name];
        }
    }
    const bool allHavePlace = std::ranges::all_of(files, &TensorFile::holdsPlainValues);
    std::vector<std::string> unmatched;
    for (TensorFile& file : files) {
        for (NamedTensor& value : std::exchange(file.plainValues, {})) {
            value.incidental |= !allHavePlace && !file.tensors.empty();
            if (value.incidental && holders[value.name] == 1)
                unmatched.push_back(value.name);
            else
                file.plainValues.push_back(std::move(value));
        }
        std::ranges::move(std::exchange(file.plainValues, {}), std::back_inserter(file.tensors));
    }
    if (!unmatched.empty())
        notes.push_back(say("values-unpaired", unmatched[0],
                            unmatched.size() == 1 ? "" : fmt::format(" and {} more", unmatched.size() - 1)));
}

/// Text has no width of its own, and a table does not show axes of length 1.
void fitNamesakes(std::vector<TensorFile>& files) {
    std::map<std::string, std::vector<NamedTensor*>> namesakes;
    for (TensorFile& file : files)
        for (NamedTensor& tensor : file.tensors)
            namesakes[tensor.name].push_back(&tensor);
    const auto squeezed = [](Shape shape) {
        std::erase(shape, 1U);
        return shape;
    };
    for (const auto& [name, tensors] : namesakes) {
        for (NamedTensor* tensor : tensors) {
            for (NamedTensor* other : tensors) {
                widenTextsAlike(tensor->value.values, other->value.values);
                if (tensor->columns && !other->columns && squeezed(tensor->value.shape) == squeezed(other->value.shape))
                    tensor->value.shape = tensor->value.values.shape = other->value.shape;
            }
        }
    }
}

} // namespace

std::vector<Message> pairUp(std::vector<TensorFile>& files) {
    std::ranges::for_each(files, admitElidedPrints);
    joinColumns(files);
    std::vector<Message> notes = nameLoneArraysAlike(files);
    pairPrintsByPosition(files, notes);
    shapeElidedPrints(files);
    admitPlainValues(files, notes);
    fitNamesakes(files);
    return notes;
}

bool holdsShownOnly(const NamedTensor& tensor) {
    return tensor.print && tensor.print->tensor.elided() && tensor.hidden.empty();
}

} // namespace sleuth

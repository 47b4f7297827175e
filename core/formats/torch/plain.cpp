#include "core/formats/torch/plain.h"

#include "core/formats/claims.h"
#include "core/formats/element_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace sleuth::pt {
namespace {

using enum Node::Kind;

const Node& itemOf(const Pickles& pickles, NodeId tuple, std::size_t index) {
    const std::vector<NodeId>& items = pickles[tuple].items;
    return pickles[index < items.size() ? items[index] : 0];
}

bool isCallOf(const Pickles& pickles, const Node& node, std::string_view module, std::string_view function) {
    return node.kind == Call && pickles[node.callee].module.starts_with(module) &&
           pickles[node.callee].text == function;
}

ListedTensor listedValue(ListedArray array) {
    return {.shape = array.shape, .arrays = {std::move(array)}, .isPlain = true};
}

/// Protocol 2 has no bytes, and calls a codec with their Latin-1 text.
std::optional<std::string> bytesAt(const Pickles& pickles, const Node& node) {
    if (node.kind == RawBytes)
        return std::string(node.text);
    if (isCallOf(pickles, node, "__builtin__", "bytes") && pickles[node.arguments].items.empty())
        return "";
    if (!isCallOf(pickles, node, "_codecs", "encode"))
        return std::nullopt;
    std::string bytes;
    for (const char letter : itemOf(pickles, node.arguments, 0).text)
        if ((letter & 0xC0) == 0x80 && !bytes.empty())
            bytes.back() = static_cast<char>((bytes.back() & 3) << 6 | (letter & 0x3F));
        else
            bytes += letter;
    return bytes;
}

ListedTensor numpyValue(const Pickles& pickles, const Node& dtype, const Node& data, const Node& sizes, bool fortran) {
    const std::string_view code = itemOf(pickles, dtype.arguments, 0).text;
    std::size_t width = 0;
    if (!code.empty())
        std::from_chars(code.data() + 1, code.data() + code.size(), width);
    const ElementType* type = width == 0 ? nullptr : findElementType(code[0], width);
    std::optional<std::string> bytes = bytesAt(pickles, data);
    if (!type || !bytes || itemOf(pickles, dtype.state, 1).text == ">" || sizes.items.size() > mostAxes)
        return {.problem =
                    "it is a pickled NumPy array of the dtype " + quotedWord(code) + "; save it with `numpy.save`"};
    ListedArray array = inlineArray(type->name, {}, std::move(*bytes));
    std::uint64_t stride = 1;
    for (const NodeId size : sizes.items) {
        array.shape.push_back(static_cast<std::uint64_t>(pickles[size].integer));
        if (fortran)
            array.strides.push_back(std::exchange(stride, stride * array.shape.back()));
    }
    return listedValue(std::move(array));
}

std::optional<ListedTensor> numpyValueAt(const Pickles& pickles, const Node& node) {
    const auto argument = [&](std::size_t index) -> const Node& { return itemOf(pickles, node.arguments, index); };
    const auto state = [&](std::size_t index) -> const Node& { return itemOf(pickles, node.state, index); };
    const auto asTensor = [](ListedTensor value) {
        value.isPlain = false;
        return value;
    };
    if (isCallOf(pickles, node, "numpy", "scalar") && !itemOf(pickles, argument(0).arguments, 0).text.starts_with('U'))
        return numpyValue(pickles, argument(0), argument(1), pickles[0], false);
    if (isCallOf(pickles, node, "numpy", "_reconstruct"))
        return asTensor(numpyValue(pickles, state(2), state(4), state(1), state(3).integer != 0));
    if (isCallOf(pickles, node, "numpy", "_frombuffer"))
        return asTensor(numpyValue(pickles, argument(1), argument(0), argument(2), argument(3).text == "F"));
    return std::nullopt;
}

/// Integers among floats become floats, if that loses nothing.
std::optional<ListedTensor> numberListAt(const Pickles& pickles, const Node& list) {
    const auto allAre = [&](const auto& fits) {
        return std::ranges::all_of(list.items, [&](NodeId item) { return fits(pickles[item]); });
    };
    const bool areIntegers = allAre([](const Node& item) { return item.kind == Integer && !item.isBool; });
    const auto fitsDouble = [](const Node& item) {
        return item.kind == Float || (item.kind == Integer && !item.isBool && std::in_range<int>(item.integer));
    };
    if (list.items.empty() || !list.entries.empty() || !(areIntegers || allAre(fitsDouble)))
        return std::nullopt;
    std::string bytes;
    for (const NodeId id : list.items) {
        const Node& item = pickles[id];
        bytes += areIntegers ? bytesOfNumber(item.integer)
                             : bytesOfNumber(item.kind == Float ? item.real : static_cast<double>(item.integer));
    }
    return listedValue(inlineArray(areIntegers ? "int64" : "float64", {list.items.size()}, std::move(bytes)));
}

bool isScalar(const Node& node) {
    return node.kind != Container && node.kind != Call && node.kind != Persistent;
}

/// A set is saved in the order of its hashes, which differs between processes.
std::optional<ListedTensor> setAt(const Pickles& pickles, const Node& node) {
    const std::string_view callee = pickles[node.callee].text;
    if (!node.isSet && !(node.kind == Call && (callee == "set" || callee == "frozenset")))
        return std::nullopt;
    std::vector<std::string> members;
    std::size_t length = 0;
    for (const NodeId id : (node.isSet ? node : itemOf(pickles, node.arguments, 0)).items) {
        const Node& member = pickles[id];
        const bool isFlat = member.kind == Container && member.entries.empty() &&
                            std::ranges::all_of(member.items, [&](NodeId part) { return isScalar(pickles[part]); });
        if (!isScalar(member) && !isFlat)
            return std::nullopt;
        members.push_back(member.kind == Text ? fmt::format("'{}'", member.text) : shortText(pickles, member));
        if (length += members.back().size(); length > mostDescriptionBytes)
            return ListedTensor{.problem = "it is too large a set"};
    }
    std::ranges::sort(members);
    return listedText(members.empty() ? "empty" : fmt::format("{{{}}}", fmt::join(members, ", ")));
}

void appendShortText(const Pickles& pickles, const Node& node, std::string& text) {
    constexpr std::size_t longest = 1024;
    if (node.kind == Integer) {
        text += !node.isBool ? std::to_string(node.integer) : node.integer != 0 ? "True" : "False";
    } else if (node.kind == Float) {
        text += fmt::format("{}", node.real);
    } else if (isScalar(node)) {
        text += node.kind == None ? "None" : node.text.substr(0, longest);
    } else {
        text.append(pickles[node.callee].text.substr(0, longest)).append("(");
        const std::vector<NodeId>& items = (node.kind == Container ? node : pickles[node.arguments]).items;
        for (std::size_t index = 0; index < items.size() && text.size() < longest; ++index)
            appendShortText(pickles, pickles[items[index]], text.append(index == 0 ? "" : ", "));
        text += ")";
    }
}

} // namespace

ListedArray inlineArray(std::string_view dtype, Shape shape, std::string bytes) {
    return {.dtype = std::string(dtype), .shape = std::move(shape), .inlineBytes = std::move(bytes)};
}

ListedTensor listedText(std::string_view text) {
    return listedValue(inlineArray("text", {}, std::string(text)));
}

std::string shortText(const Pickles& pickles, const Node& node) {
    std::string text;
    appendShortText(pickles, node, text);
    return text;
}

std::optional<ListedTensor> plainValueAt(const Pickles& pickles, const Node& node) {
    if (node.kind == Integer && node.isBool)
        return listedValue(inlineArray("bool", {}, bytesOfNumber(node.integer != 0)));
    if (node.kind == Integer)
        return listedValue(inlineArray("int64", {}, bytesOfNumber(node.integer)));
    if (node.kind == Float)
        return listedValue(inlineArray("float64", {}, bytesOfNumber(node.real)));
    if (std::optional<std::string> bytes = bytesAt(pickles, node)) {
        const Shape shape{bytes->size()};
        return listedValue(inlineArray("uint8", shape, std::move(*bytes)));
    }
    if (isScalar(node)) // A class or function goes without its module, which moves between versions.
        return listedText(node.kind == None ? "None" : node.text);
    if (std::optional<ListedTensor> set = setAt(pickles, node))
        return set;
    const bool isBare =
        node.kind == Container || (pickles[node.callee].text == "OrderedDict" && pickles[node.arguments].items.empty());
    if (isBare && node.items.empty() && node.entries.empty())
        return listedText("empty");
    return node.kind == Container ? numberListAt(pickles, node) : numpyValueAt(pickles, node);
}

} // namespace sleuth::pt

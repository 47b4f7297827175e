#include "core/formats/torch/rebuild.h"

#include "core/formats/bad_file.h"
#include "core/formats/claims.h"
#include "core/formats/element_types.h"
#include "core/formats/torch/plain.h"

namespace sleuth::pt {
namespace {

class Rebuilder {
public:
    explicit Rebuilder(const Pickles& pickles) : pickles_(pickles) {}

    std::optional<ListedTensor> tensor(const Node& node) {
        if (isStorage(node))
            throw UnsupportedArray("it is a bare storage");
        const Node& callee = pickles_[node.callee];
        if (node.kind != Kind::Call)
            return std::nullopt;
        if (!(callee.module == "torch" || callee.module.starts_with("torch.")) || !callee.text.starts_with("_rebuild"))
            return std::nullopt;
        return called(callee.text, pickles_[node.arguments]);
    }

    [[nodiscard]] bool isStorage(const Node& node) const {
        return node.kind == Kind::Persistent && item(pickles_[node.arguments], 0).text == "storage";
    }

    /// A storage is ("storage", class, key, device, size), and in the legacy form also a view or None.
    [[nodiscard]] ListedStorage storage(const Node& node) const {
        const Node& id = pickles_[node.arguments];
        const ElementType* type = findElementType(&ElementType::storage, item(id, 1).text);
        require(isStorage(node) && item(id, 2).kind == Kind::Text && item(id, 2).text.size() <= longestKey);
        return {std::string(item(id, 2).text), type ? type->bytes : 1};
    }

private:
    using Kind = Node::Kind;
    static constexpr int mostNestedCalls = 16;
    static constexpr std::size_t longestKey = 64;

    static void require(bool holds) {
        if (!holds)
            throw BadFile("a tensor in its pickle is malformed");
    }

    /// None past the end.
    [[nodiscard]] const Node& item(const Node& tuple, std::size_t index) const {
        return pickles_[index < tuple.items.size() ? tuple.items[index] : 0];
    }

    static std::uint64_t count(const Node& node) {
        require(node.kind == Kind::Integer && node.integer >= 0);
        return static_cast<std::uint64_t>(node.integer);
    }

    /// A tuple, or a call of torch.Size with one.
    [[nodiscard]] Shape counts(const Node& node) const {
        const Node& tuple = node.kind == Kind::Call ? item(pickles_[node.arguments], 0) : node;
        require(tuple.kind == Kind::Container && tuple.items.size() <= mostAxes);
        Shape sizes;
        for (const NodeId size : tuple.items)
            sizes.push_back(count(pickles_[size]));
        return sizes;
    }

    ListedTensor inner(const Node& node) {
        std::optional<ListedTensor> found = tensor(node);
        if (!found)
            throw UnsupportedArray("it is made of objects that are no tensors");
        return std::move(*found);
    }

    ListedArray part(const char* name, const Node& node) {
        ListedArray array = inner(node).arrays.at(0);
        array.part = name;
        return array;
    }

    ListedTensor called(std::string_view function, const Node& arguments) {
        require(++calls_ <= mostNestedCalls);
        if (function == "_rebuild_tensor" || function == "_rebuild_tensor_v2")
            return strided(arguments, nullptr, item(arguments, 6));
        if (function == "_rebuild_tensor_v3")
            return strided(arguments, &item(arguments, 6), item(arguments, 7));
        if (function == "_rebuild_parameter" || function == "_rebuild_parameter_with_state" ||
            function == "_rebuild_device_tensor_from_cpu_tensor")
            return inner(item(arguments, 0));
        if (function == "_rebuild_from_type" || function == "_rebuild_from_type_v2")
            return called(item(arguments, 0).text, item(arguments, 2));
        if (function == "_rebuild_sparse_tensor" || function == "_rebuild_sparse_csr_tensor")
            return sparse(item(pickles_[item(arguments, 0).arguments], 0).text, item(arguments, 1));
        if (function == "_rebuild_qtensor")
            return quantized(arguments);
        if (function == "_rebuild_meta_tensor_no_storage")
            throw UnsupportedArray("it is a meta tensor, which has no values");
        throw UnsupportedArray("only torch's " + quotedWord(function) + " can rebuild it");
    }

    /// The arguments begin with the storage, the offset, the sizes and the strides.
    ListedTensor strided(const Node& arguments, const Node* dtype, const Node& flags) const {
        const Node& id = pickles_[item(arguments, 0).arguments];
        ListedArray array{.storage = storage(item(arguments, 0)).key,
                          .offset = count(item(arguments, 1)),
                          .shape = counts(item(arguments, 2)),
                          .strides = counts(item(arguments, 3))};
        require(array.strides.size() == array.shape.size());
        const std::string_view typeName = dtype ? dtype->text : item(id, 1).text;
        const ElementType* type = findElementType(dtype ? &ElementType::name : &ElementType::storage, typeName);
        if (!type)
            throw UnsupportedArray("its dtype " + quotedWord(typeName) + " is not known");
        array.dtype = type->name;
        if (const Node& view = item(id, 5); view.kind == Kind::Container)
            array.offset += count(item(view, 1));
        for (std::size_t index = 0; index < flags.entries.size() && index < 2 * mostAxes; index += 2) {
            const bool isSet = pickles_[flags.entries[index + 1]].integer != 0;
            array.conjugated |= isSet && pickles_[flags.entries[index]].text == "conj";
            array.negated |= isSet && pickles_[flags.entries[index]].text == "neg";
        }
        return {.shape = array.shape, .arrays = {array}};
    }

    ListedTensor sparse(std::string_view layout, const Node& data) {
        if (layout == "torch.sparse_coo")
            return {.layout = "sparse_coo",
                    .shape = counts(item(data, 2)),
                    .arrays = {part("", item(data, 1)), part("indices", item(data, 0))}};
        for (const char* known : {"sparse_csr", "sparse_csc", "sparse_bsr", "sparse_bsc"})
            if (layout == std::string("torch.") + known)
                return {.layout = known,
                        .shape = counts(item(data, 3)),
                        .arrays = {part("", item(data, 2)), part("compressed_indices", item(data, 0)),
                                   part("plain_indices", item(data, 1))}};
        throw UnsupportedArray("its layout " + quotedWord(layout) + " is not known");
    }

    ListedTensor quantized(const Node& arguments) {
        ListedTensor whole = strided(arguments, nullptr, pickles_[0]);
        const Node& quantizer = item(arguments, 4);
        if (item(quantizer, 0).text == "per_tensor_affine") {
            const auto zeroPoint = static_cast<double>(item(quantizer, 2).integer);
            whole.arrays.push_back(
                inlineArray("float64", {2}, bytesOfNumber(item(quantizer, 1).real) + bytesOfNumber(zeroPoint)));
            whole.arrays.back().part = "quantizer";
        } else {
            whole.arrays.push_back(part("scales", item(quantizer, 1)));
            whole.arrays.push_back(part("zero_points", item(quantizer, 2)));
            whole.arrays.push_back(inlineArray("int64", {}, bytesOfNumber(item(quantizer, 3).integer)));
            whole.arrays.back().part = "axis";
        }
        return whole;
    }

    const Pickles& pickles_;
    int calls_ = 0;
};

} // namespace

std::optional<ListedTensor> tensorAt(const Pickles& pickles, const Node& node) {
    try {
        return Rebuilder(pickles).tensor(node);
    } catch (const UnsupportedArray& reason) {
        return ListedTensor{.problem = reason.what()};
    }
}

NodeId attributesOfTensor(const Pickles& pickles, const Node& node) {
    const std::string_view function = pickles[node.callee].text;
    const std::vector<NodeId>& arguments = pickles[node.arguments].items;
    const bool hasState = function == "_rebuild_parameter_with_state" || function.starts_with("_rebuild_from_type");
    return hasState && arguments.size() > 3 ? arguments[3] : 0;
}

std::optional<ListedStorage> storageAt(const Pickles& pickles, const Node& node) {
    const Rebuilder rebuilder(pickles);
    return rebuilder.isStorage(node) ? std::optional(rebuilder.storage(node)) : std::nullopt;
}

} // namespace sleuth::pt

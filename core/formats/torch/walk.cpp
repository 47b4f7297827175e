// Finds the tensors and plain values in a pickle, and names each by the keys and positions that lead to it.

#include "core/formats/bad_file.h"
#include "core/formats/torch/plain.h"
#include "core/formats/torch/rebuild.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

namespace sleuth::pt {
namespace {

constexpr std::size_t mostListedTensors = 500'000;
constexpr std::size_t mostListedPlainValues = 100'000;
constexpr std::uint64_t mostInlineBytes = 1 << 30;
constexpr std::size_t longestTensorName = 1024;
constexpr std::size_t deepestNesting = 200;
/// Containers that share their contents can be reached in exponentially many ways.
constexpr std::uint64_t mostVisits = 10'000'000;

/// The way to a node.
struct Path {
    std::string name;
    std::size_t depth = 0;
    /// It leads through a module, whose settings its state dict lacks.
    bool inModule = false;

    /// A module's own bookkeeping is left out, so that a whole model has the names of its state dict.
    [[nodiscard]] Path to(std::string_view key) const {
        if (key == "_modules" || key == "_parameters" || key == "_buffers")
            return *this;
        return {fmt::format("{}{}{}", name, name.empty() ? "" : ".", key).substr(0, longestTensorName), depth,
                inModule};
    }
};

class Walker {
public:
    Walker(const Pickles& pickles, Listing& listing)
        : pickles_(pickles), listing_(listing), isOpen_(pickles.nodes().size()) {}

    void walk(NodeId root) {
        visitPart(root, {});
        if (plainValues_ <= mostListedPlainValues)
            return;
        listing_.tensors.push_back(listedText(fmt::format("checksum {:016x}", checksum_)));
        listing_.tensors.back().name = "(all further values)";
    }

private:
    using Kind = Node::Kind;

    void visit(NodeId id, Path path) {
        const Node& node = pickles_[id];
        visits_ += 1 + node.items.size() / 100;
        if (visits_ > mostVisits || ++path.depth > deepestNesting || tensors_ > mostListedTensors ||
            inlineBytes_ > mostInlineBytes)
            throw BadFile(fmt::format("its pickle passes the limits of {} tensors, {} values, {} levels and 1 GiB",
                                      mostListedTensors, mostVisits, deepestNesting));
        if (isOpen_[id])
            return;
        isOpen_[id] = true;
        if (std::optional<ListedTensor> tensor = tensorAt(pickles_, node)) {
            add(std::move(*tensor), path);
            visitPart(attributesOfTensor(pickles_, node), path);
        } else if (std::optional<ListedTensor> value = plainValueAt(pickles_, node)) {
            add(std::move(*value), path);
        } else {
            visitContents(node, path);
        }
        isOpen_[id] = false;
    }

    void add(ListedTensor listed, const Path& path) {
        listed.name = path.name;
        listed.incidental = listed.isPlain && path.inModule;
        for (const ListedArray& array : listed.arrays)
            inlineBytes_ += array.inlineBytes.size();
        if (!listed.isPlain)
            ++tensors_;
        else if (path.inModule && listed.arrays[0].inlineBytes == "empty") // Each has a dozen lists of hooks.
            return;
        else if (++plainValues_ > mostListedPlainValues)
            return void(checksum_ += std::hash<std::string>()(path.name + '\0' + listed.arrays[0].inlineBytes));
        listing_.tensors.push_back(std::move(listed));
    }

    /// For what has no name of its own, such as an object's arguments or state, and is no value if it is empty.
    void visitPart(NodeId id, const Path& path) {
        const Node& node = pickles_[id];
        if (node.kind != Kind::None && (node.kind != Kind::Container || !node.items.empty() || !node.entries.empty()))
            visit(id, path);
    }

    [[nodiscard]] bool isModule(const Node& object) const {
        const std::vector<NodeId>& entries = pickles_[object.state].entries;
        return std::ranges::any_of(entries, [&](NodeId id) { return pickles_[id].text == "_modules"; }) ||
               pickles_[object.callee].module.starts_with("__torch__");
    }

    void visitContents(const Node& node, Path path) {
        const std::string_view type = pickles_[node.callee].text;
        if (node.kind == Kind::Call && type != "OrderedDict") {
            path.inModule |= isModule(node);
            add(listedText(type), {path.to("__class__").name, 0, true});
            visitPart(node.arguments, path);
            visitPart(node.state, path);
        }
        for (std::size_t index = 0; index < node.items.size(); ++index)
            visit(node.items[index], path.to(std::to_string(index)));
        for (std::size_t index = 0; index < node.entries.size(); index += 2)
            visitEntry(node.entries[index], node.entries[index + 1], path);
        const std::vector<NodeId>& arguments = pickles_[node.arguments].items;
        if (node.kind == Kind::Persistent)
            visitPart(node.arguments, path);
        if (type != "OrderedDict" || arguments.empty())
            return;
        for (const NodeId pair : pickles_[arguments[0]].items) { // From Python 2.
            const std::vector<NodeId>& entry = pickles_[pair].items;
            if (entry.size() != 2)
                throw BadFile("an OrderedDict in its pickle is malformed");
            visitEntry(entry[0], entry[1], path);
        }
    }

    void visitEntry(NodeId key, NodeId value, const Path& path) {
        visit(value, path.to(shortText(pickles_, pickles_[key])));
    }

    const Pickles& pickles_;
    Listing& listing_;
    /// Those that are being visited, which an object may refer back to.
    std::vector<bool> isOpen_;
    std::uint64_t visits_ = 0;
    std::size_t tensors_ = 0;
    std::size_t plainValues_ = 0;
    std::uint64_t inlineBytes_ = 0;
    /// Of the plain values past the limit.
    std::uint64_t checksum_ = 0;
};

void listLegacyStorages(Pickles& pickles, Listing& listing) {
    const NodeId keys = pickles.next();
    listing.pickleBytes = pickles.position();
    std::map<std::string, ListedStorage, std::less<>> storages;
    for (const Node& node : pickles.nodes())
        if (const std::optional<ListedStorage> storage = storageAt(pickles, node))
            storages.emplace(storage->key, *storage);
    for (const NodeId key : pickles[keys].items) {
        const auto found = storages.find(pickles[key].text);
        if (found == storages.end())
            throw BadFile("it lists a storage twice, or one that no tensor has");
        listing.storages.push_back(found->second);
        storages.erase(found);
    }
}

} // namespace

Listing listPickle(std::string_view pickle, Form form) {
    try {
        Listing listing;
        Pickles pickles(pickle);
        // A magic number, the protocol's version and the machine's integer sizes.
        for (int preamble = form == Form::Legacy ? 3 : 0; preamble > 0; --preamble)
            pickles.next();
        const NodeId saved = pickles.next();
        Walker(pickles, listing).walk(saved);
        if (form == Form::Legacy)
            listLegacyStorages(pickles, listing);
        return listing;
    } catch (const CutOffPickle& refusal) {
        return {.refusal = refusal.what(), .isCutOff = true};
    } catch (const BadFile& refusal) {
        return {.refusal = refusal.what()};
    }
}

} // namespace sleuth::pt

// Finds the tensors in a pickle, and names each by the keys and positions that lead to it.

#include "core/formats/bad_file.h"
#include "core/formats/torch/rebuild.h"

#include <fmt/core.h>

#include <map>

namespace sleuth::pt {
namespace {

constexpr std::size_t mostListedTensors = 500'000;
constexpr std::size_t longestTensorName = 1024;
constexpr std::size_t deepestNesting = 200;
/// Containers that share their contents can be reached in exponentially many ways.
constexpr std::uint64_t mostVisits = 10'000'000;

class Walker {
public:
    Walker(const Pickles& pickles, Listing& listing)
        : pickles_(pickles), listing_(listing), isOpen_(pickles.nodes().size()) {}

    void visit(NodeId id, const std::string& name, std::size_t depth) {
        if (++visits_ > mostVisits || depth > deepestNesting || listing_.tensors.size() > mostListedTensors)
            throw BadFile(fmt::format("its pickle passes the limits of {} tensors, {} values and {} levels",
                                      mostListedTensors, mostVisits, deepestNesting));
        const Node& node = pickles_[id];
        if (isOpen_[id] || node.kind == Kind::None)
            return;
        if (std::optional<ListedTensor> tensor = tensorAt(pickles_, node)) {
            tensor->name = name;
            listing_.tensors.push_back(std::move(*tensor));
        } else if (node.kind == Kind::Container || node.kind == Kind::Call) {
            isOpen_[id] = true;
            visitContents(node, name, depth + 1);
            isOpen_[id] = false;
        } else if (listing_.otherValues++ == 0) {
            listing_.firstOtherValue = name;
        }
    }

private:
    using Kind = Node::Kind;

    /// A module's own bookkeeping is left out, so that a whole model has the names of its state dict.
    static std::string joined(const std::string& name, std::string_view key) {
        if (key == "_modules" || key == "_parameters" || key == "_buffers")
            return name;
        return fmt::format("{}{}{}", name, name.empty() ? "" : ".", key.substr(0, longestTensorName))
            .substr(0, longestTensorName);
    }

    [[nodiscard]] std::string keyText(NodeId id, std::size_t position) const {
        const Node& key = pickles_[id];
        if (key.kind == Kind::Text)
            return std::string(key.text.substr(0, longestTensorName));
        if (key.kind == Kind::Float)
            return fmt::format("{}", key.real);
        return key.kind == Kind::Integer ? std::to_string(key.integer) : fmt::format("(key {})", position);
    }

    void visitContents(const Node& node, const std::string& name, std::size_t depth) {
        for (std::size_t index = 0; index < node.items.size(); ++index)
            visit(node.items[index], joined(name, std::to_string(index)), depth);
        for (std::size_t index = 0; index < node.entries.size(); index += 2)
            visit(node.entries[index + 1], joined(name, keyText(node.entries[index], index / 2)), depth);
        const std::vector<NodeId>& arguments = pickles_[node.arguments].items;
        if (pickles_[node.callee].text != "OrderedDict") {
            visit(node.arguments, name, depth);
            visit(node.state, name, depth);
        } else if (!arguments.empty()) { // From Python 2: a list of pairs.
            for (const NodeId pair : pickles_[arguments[0]].items) {
                const std::vector<NodeId>& entry = pickles_[pair].items;
                if (entry.size() != 2)
                    throw BadFile("an OrderedDict in its pickle is malformed");
                visit(entry[1], joined(name, keyText(entry[0], 0)), depth);
            }
        }
    }

    const Pickles& pickles_;
    Listing& listing_;
    /// Those that are being visited, which an object may refer back to.
    std::vector<bool> isOpen_;
    std::uint64_t visits_ = 0;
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
        Walker(pickles, listing).visit(saved, "", 0);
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

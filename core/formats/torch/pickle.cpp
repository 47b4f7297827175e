#include "core/formats/torch/pickle.h"

#include "core/formats/bad_file.h"
#include "core/formats/torch/opcodes.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <unordered_map>

namespace sleuth::pt {
namespace {

constexpr std::size_t mostPickledValues = 10'000'000;

} // namespace

class Pickles::Machine {
public:
    explicit Machine(Pickles& pickles) : pickles_(pickles), nodes_(pickles.nodes_) {}

    NodeId run() {
        for (Op op{}; (op = number<Op>()) != Op::Stop;)
            if (!pushScalar(op) && !fillContainer(op) && !pushCall(op) && !keepBooks(op))
                throw BadFile(fmt::format("its pickle has the opcode 0x{:02X} at byte {}, which torch.save does not "
                                          "write",
                                          static_cast<unsigned>(op), pickles_.position_ - 1));
        return pop();
    }

private:
    using Kind = Node::Kind;

    void require(bool holds) const {
        if (!holds)
            throw BadFile(fmt::format("its pickle is damaged before byte {}", pickles_.position_));
    }

    std::string_view take(std::uint64_t count) {
        if (count > pickles_.bytes_.size() - pickles_.position_)
            throw CutOffPickle();
        pickles_.position_ += count;
        return pickles_.bytes_.substr(pickles_.position_ - count, count);
    }

    template <typename Number>
    Number number() {
        Number value{};
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    std::string_view line() {
        const std::string_view text = take(pickles_.bytes_.substr(pickles_.position_).find('\n'));
        take(1);
        return text;
    }

    bool push(NodeId id) {
        stack_.push_back(id);
        return true;
    }

    bool push(Node node) {
        if (nodes_.size() > mostPickledValues)
            throw BadFile(fmt::format("its pickle has more than the limit of {} values", mostPickledValues));
        nodes_.push_back(std::move(node));
        return push(static_cast<NodeId>(nodes_.size() - 1));
    }

    std::vector<NodeId> popLast(std::size_t count) {
        require(count <= stack_.size() - (marks_.empty() ? 0 : marks_.back()));
        std::vector<NodeId> last(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return last;
    }

    std::vector<NodeId> popMarked() {
        require(!marks_.empty());
        std::vector<NodeId> marked = popLast(stack_.size() - marks_.back());
        marks_.pop_back();
        return marked;
    }

    NodeId pop() { return popLast(1)[0]; }

    NodeId top() {
        require(!stack_.empty());
        return stack_.back();
    }

    bool pushInteger(std::int64_t value) { return push({.kind = Kind::Integer, .integer = value}); }
    bool pushText(std::uint64_t length) { return push({.kind = Kind::Text, .text = take(length)}); }
    bool pushContainer(std::vector<NodeId> items) { return push({.kind = Kind::Container, .items = std::move(items)}); }

    bool pushBytes(std::uint64_t length) { return push({.kind = Kind::RawBytes, .text = take(length)}); }

    bool pushLong(std::uint64_t length) {
        if (length > sizeof(std::int64_t))
            return pushBytes(length);
        const std::string_view digits = take(length);
        std::int64_t value = !digits.empty() && (digits.back() & 0x80) != 0 ? -1 : 0;
        std::memcpy(&value, digits.data(), length);
        return pushInteger(value);
    }

    bool pushScalar(Op op) {
        switch (op) {
        case Op::None:
            return push(NodeId{0});
        case Op::NewTrue:
        case Op::NewFalse:
            return push({.kind = Kind::Integer, .isBool = true, .integer = op == Op::NewTrue ? 1 : 0});
        case Op::BinInt:
            return pushInteger(number<std::int32_t>());
        case Op::BinInt1:
            return pushInteger(number<std::uint8_t>());
        case Op::BinInt2:
            return pushInteger(number<std::uint16_t>());
        case Op::Long1:
            return pushLong(number<std::uint8_t>());
        case Op::Long4:
            return pushLong(number<std::uint32_t>());
        case Op::BinFloat:
            return push(
                {.kind = Kind::Float, .real = std::bit_cast<double>(__builtin_bswap64(number<std::uint64_t>()))});
        case Op::ShortBinString:
        case Op::ShortBinUnicode:
            return pushText(number<std::uint8_t>());
        case Op::BinString:
        case Op::BinUnicode:
            return pushText(number<std::uint32_t>());
        case Op::BinUnicode8:
            return pushText(number<std::uint64_t>());
        case Op::ShortBinBytes:
            return pushBytes(number<std::uint8_t>());
        case Op::BinBytes:
            return pushBytes(number<std::uint32_t>());
        case Op::BinBytes8:
        case Op::ByteArray8:
            return pushBytes(number<std::uint64_t>());
        default:
            return false;
        }
    }

    bool addToTop(std::vector<NodeId> Node::*list, const std::vector<NodeId>& added) {
        Node& node = nodes_[top()];
        require((node.kind == Kind::Container || node.kind == Kind::Call) &&
                (list == &Node::items || added.size() % 2 == 0));
        (node.*list).insert((node.*list).end(), added.begin(), added.end());
        return true;
    }

    bool fillContainer(Op op) {
        switch (op) {
        case Op::EmptyTuple:
        case Op::EmptyList:
        case Op::EmptyDict:
            return pushContainer({});
        case Op::EmptySet:
            return push({.kind = Kind::Container, .isSet = true});
        case Op::Tuple1:
        case Op::Tuple2:
        case Op::Tuple3:
            return pushContainer(popLast(static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::Tuple1) + 1));
        case Op::Tuple:
            return pushContainer(popMarked());
        case Op::FrozenSet:
            return push({.kind = Kind::Container, .isSet = true, .items = popMarked()});
        case Op::Append:
            return addToTop(&Node::items, popLast(1));
        case Op::Appends:
        case Op::AddItems:
            return addToTop(&Node::items, popMarked());
        case Op::SetItem:
            return addToTop(&Node::entries, popLast(2));
        case Op::SetItems:
            return addToTop(&Node::entries, popMarked());
        default:
            return false;
        }
    }

    bool pushCall(Op op) {
        if (op == Op::Global) {
            const std::string_view module = line();
            return push({.kind = Kind::Global, .text = line(), .module = module});
        }
        if (op == Op::StackGlobal) {
            const std::vector<NodeId> names = popLast(2);
            return push({.kind = Kind::Global, .text = nodes_[names[1]].text, .module = nodes_[names[0]].text});
        }
        if (op == Op::Reduce || op == Op::NewObj || op == Op::NewObjEx) {
            const std::vector<NodeId> parts = popLast(op == Op::NewObjEx ? 3 : 2);
            return push({.kind = Kind::Call, .callee = parts[0], .arguments = parts[1]});
        }
        if (op == Op::Build) {
            const NodeId state = pop();
            require(nodes_[top()].kind == Kind::Call);
            nodes_[top()].state = state;
            return true;
        }
        return op == Op::BinPersId && push({.kind = Kind::Persistent, .arguments = pop()});
    }

    bool remember(std::uint64_t key) {
        require(memo_.size() <= mostPickledValues);
        memo_[key] = top();
        return true;
    }

    bool recall(std::uint64_t key) {
        require(memo_.contains(key));
        return push(memo_[key]);
    }

    bool keepBooks(Op op) {
        switch (op) {
        case Op::BinPut:
            return remember(number<std::uint8_t>());
        case Op::LongBinPut:
            return remember(number<std::uint32_t>());
        case Op::Memoize:
            return remember(memo_.size());
        case Op::BinGet:
            return recall(number<std::uint8_t>());
        case Op::LongBinGet:
            return recall(number<std::uint32_t>());
        case Op::Mark:
            require(marks_.size() <= mostPickledValues);
            marks_.push_back(stack_.size());
            return true;
        case Op::Pop:
            pop();
            return true;
        case Op::PopMark:
            popMarked();
            return true;
        case Op::Proto:
        case Op::Frame:
            take(op == Op::Proto ? 1 : 8);
            return true;
        default:
            return false;
        }
    }

    Pickles& pickles_;
    std::vector<Node>& nodes_;
    std::vector<NodeId> stack_;
    std::vector<std::size_t> marks_;
    std::unordered_map<std::uint64_t, NodeId> memo_;
};

NodeId Pickles::next() {
    return Machine(*this).run();
}

} // namespace sleuth::pt

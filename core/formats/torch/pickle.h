#pragma once

// Reads pickles as data. Nothing is imported and nothing is called: a call is a node like any other.

#include "core/formats/bad_file.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace sleuth::pt {

struct CutOffPickle : BadFile {
    CutOffPickle() : BadFile("it is cut off within its pickle") {}
};

/// A place in `Pickles`. Nodes may be shared, and may contain themselves.
using NodeId = std::uint32_t;

struct Node {
    enum class Kind { None, Integer, Float, Text, RawBytes, Container, Global, Call, Persistent };

    Kind kind = Kind::None;
    /// Of a Call: what is called, and with what. A Persistent node has only `arguments`.
    NodeId callee = 0;
    NodeId arguments = 0;
    /// What was to be passed to `__setstate__`.
    NodeId state = 0;
    bool isBool = false;
    bool isSet = false;
    std::int64_t integer = 0;
    double real = 0;
    /// A string, a Global's name, or bytes, as which an integer past 64 bits counts. Both point into the pickle.
    std::string_view text;
    std::string_view module;
    std::vector<NodeId> items;
    /// Keys and values take turns.
    std::vector<NodeId> entries;
};

class Pickles {
public:
    explicit Pickles(std::string_view bytes) : bytes_(bytes) {}

    /// Reads the next pickle, of protocol 2 to 5, and gives its value. Throws BadFile.
    NodeId next();
    /// How many bytes have been read.
    [[nodiscard]] std::size_t position() const { return position_; }

    /// The first node is None.
    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }

private:
    class Machine;

    std::string_view bytes_;
    std::size_t position_ = 0;
    std::vector<Node> nodes_ = std::vector<Node>(1);
};

} // namespace sleuth::pt

#pragma once

// What the child process makes of a .pt file's pickle: where each tensor lies, and the plain values beside them.

#include "core/tensor/shape.h"

#include <string>
#include <string_view>
#include <vector>

namespace sleuth::pt {

/// A zip archive with data.pkl in it; or, from before torch 1.6, five pickles and then the storages.
enum class Form { Zip, Legacy };

struct ListedArray {
    /// As in `TensorValue::parts`; empty for the values.
    std::string part;
    std::string dtype;
    /// Empty if the pickle itself holds the bytes.
    std::string storage;
    /// In elements.
    std::uint64_t offset = 0;
    Shape shape;
    std::vector<std::uint64_t> strides;
    bool conjugated = false;
    bool negated = false;
    std::string inlineBytes;
};

struct ListedTensor {
    /// Empty if the file holds this tensor and nothing around it.
    std::string name;
    /// Why it cannot be read, as a clause; mostly empty.
    std::string problem;
    std::string layout = "strided";
    Shape shape;
    /// The values come first.
    std::vector<ListedArray> arrays;
    /// As in `TensorFile::plainValues` and `NamedTensor::incidental`.
    bool isPlain = false;
    bool incidental = false;
};

struct ListedStorage {
    std::string key;
    std::uint64_t elementBytes = 1;
};

struct Listing {
    /// Why the file is refused; mostly empty.
    std::string refusal;
    /// It is refused because the bytes end within a pickle.
    bool isCutOff = false;
    std::vector<ListedTensor> tensors;
    /// In the legacy form: the storages, in the order in which they follow the pickles.
    std::vector<ListedStorage> storages;
    std::uint64_t pickleBytes = 0;
};

[[nodiscard]] std::string encodeListing(const Listing& listing);

/// Throws BadFile.
[[nodiscard]] Listing decodeListing(std::string_view bytes);

/// Parses in this process.
[[nodiscard]] Listing listPickle(std::string_view pickle, Form form);

} // namespace sleuth::pt

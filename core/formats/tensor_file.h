#pragma once

// Tensors that were saved elsewhere, as docs/compare.md describes them.

#include "core/formats/bad_file.h"
#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

struct SavedPrint;

struct NamedTensor {
    /// Unique within its file. A lone array is named after its file, and a print without a label by its position.
    std::string name;
    TensorValue value;
    /// False if the name is ours, and not one that the file gives.
    bool named = true;
    /// It was read from a print, so its values are only as exact as their digits.
    bool printed = false;
    /// The elements that a print hid behind its ellipsis. They hold zeros, which mean nothing.
    ElementSet hidden;
    /// Set if it was printed: see printed_file.h.
    std::shared_ptr<const SavedPrint> print;
};

/// A tensor that a file holds or shows, and that could not be read.
struct UnreadTensor {
    std::string name;
    /// As a clause.
    std::string reason;
    /// Set if it is a print that hides too much to be rebuilt.
    std::shared_ptr<const SavedPrint> print;
};

struct TensorFile {
    /// In the file's order; row-major and little-endian, whatever the file was.
    std::vector<NamedTensor> tensors;
    std::vector<UnreadTensor> unread;
    /// Sentences on what else was passed over, such as a folder's other files.
    std::vector<std::string> notes;
    /// Those files, relative to the folder.
    std::vector<std::string> otherFiles;
};

/// Reads .npy, .npz, safetensors, .pt, text with prints in it, or a folder of these, told apart by content. Runs no
/// code from the file. Throws BadFile, also if there is no tensor in it, or on a stop. Large tensors stay mapped.
[[nodiscard]] TensorFile readTensorFile(const std::filesystem::path& path, const std::stop_token& stop = {});

/// By its first bytes: .npy, .npz, safetensors or .pt. False for text, folders, cases and what cannot be read.
[[nodiscard]] bool isBinaryTensorFile(const std::filesystem::path& path);

} // namespace sleuth

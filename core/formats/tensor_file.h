#pragma once

// Tensors that were saved elsewhere, as docs/reference/compare.md describes them.

#include "core/formats/bad_file.h"
#include "core/tensor/element_set.h"
#include "core/tensor/tensor_value.h"

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace sleuth {

struct ColumnDigits;
struct SavedPrint;

struct NamedTensor {
    /// Unique within its file. A lone array is named after its file, and a print without a label by its position.
    std::string name;
    TensorValue value;
    /// False if the name is ours, and not one that the file gives.
    bool named = true;
    /// It was read from a print or a table, so its values are only as exact as their digits.
    bool printed = false;
    /// The elements that a print hid behind its ellipsis. They hold zeros, which mean nothing.
    ElementSet hidden;
    /// Set if it was printed: see printed_file.h.
    std::shared_ptr<const SavedPrint> print;
    /// Set if it is a table's numbers: see table/table_file.h.
    std::shared_ptr<const std::vector<ColumnDigits>> columns;
    /// A plain value that a file with the same results may well lack: a title, a setting of a module, metadata.
    bool incidental = false;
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
    /// What stands beside the tensors: numbers, text and lists of numbers.
    std::vector<NamedTensor> plainValues;
    std::vector<UnreadTensor> unread;
    /// Its format can hold any plain value, so one that it lacks is missing.
    bool holdsPlainValues = false;
    /// If `tensors` are the columns of a table of numbers: all of them as one array.
    std::shared_ptr<const NamedTensor> wholeTable;
    /// Sentences on what else was passed over, such as a folder's other files.
    std::vector<std::string> notes;
    /// Those files, relative to the folder.
    std::vector<std::string> otherFiles;
};

/// Reads .npy, .npz, safetensors, .pt, .pt2, a table, text with prints in it, or a folder of these, told apart by
/// content. Runs no code from the file. Throws BadFile, also if there is nothing in it, or on a stop. Large tensors
/// stay mapped.
[[nodiscard]] TensorFile readTensorFile(const std::filesystem::path& path, const std::stop_token& stop = {});

/// By its first bytes: .npy, .npz, safetensors or .pt. False for text, folders, cases and what cannot be read.
[[nodiscard]] bool isBinaryTensorFile(const std::filesystem::path& path);

} // namespace sleuth

#include "core/formats/tensor_file.h"

#include "core/casefile/case_file.h"
#include "core/formats/mapped_file.h"
#include "core/formats/npy.h"
#include "core/formats/numpy_file.h"
#include "core/formats/other_formats.h"
#include "core/formats/printed_file.h"
#include "core/formats/safetensors.h"
#include "core/formats/table/table_file.h"
#include "core/formats/torch/exported.h"
#include "core/formats/torch/torch_file.h"
#include "core/formats/zip_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr std::size_t mostFilesInFolder = 100'000;
constexpr std::size_t recognisingBytes = 64;
constexpr std::array<std::string_view, 6> binarySuffixes{".npy", ".npz", ".safetensors", ".pt", ".pth", ".pt2"};
constexpr std::array<std::string_view, 4> tableSuffixes{".csv", ".tsv", ".CSV", ".TSV"};
/// In a folder, only these are searched for prints and tables: a list in a script or in JSON would pass for one.
constexpr std::array<std::string_view, 4> textSuffixes{".txt", ".log", ".out", ".dat"};

bool hasSuffix(const fs::path& path, std::span<const std::string_view> suffixes) {
    return std::ranges::count(suffixes, path.extension().string()) > 0;
}

bool startsAsBinary(std::string_view start) {
    return start.starts_with(npyMagic) || startsAsZip(start) || startsAsSafetensors(start) ||
           pt::startsAsLegacyFile(start);
}

/// What people mistake for a tensor file, as a clause; or nothing.
std::string knownMistake(std::string_view start) {
    if (start.empty())
        return "it is empty";
    if (pt::startsAsPickle(start))
        return "it is a plain pickle, which could run code; save the tensors with `torch.save` or `numpy.save`";
    return otherFormatByStart(start);
}

bool holdsNothing(const TensorFile& file) {
    return file.tensors.empty() && file.plainValues.empty() && file.unread.empty();
}

TensorFile readText(std::string_view text, const fs::path& path, const std::stop_token& stop) {
    if (hasSuffix(path, tableSuffixes))
        return readTableFile(text, stop);
    const TableLikeness likeness = likenessToTable(text);
    if (likeness == TableLikeness::Numbers)
        return readTableFile(text, stop);
    TensorFile prints = readPrintedFile(text);
    const bool isTable = holdsNothing(prints) && likeness == TableLikeness::Some && path.extension() != ".log";
    return isTable ? readTableFile(text, stop) : prints;
}

TensorFile readContents(const fs::path& path, const std::stop_token& stop) {
    if (isCaseFile(path))
        throw BadFile("it is a saved case, not a tensor file; `tensorsleuth report` shows it");
    const Bytes file = mapFile(path);
    const std::string_view text = textOf(file.view);
    const auto list = [&](std::string_view pickle, pt::Form form) { return pt::listInChild(pickle, form, stop); };
    if (text.starts_with(npyMagic))
        return readNpyFile(file, stop);
    if (startsAsSafetensors(text))
        return readSafetensors(file);
    if (pt::startsAsLegacyFile(text))
        return pt::readLegacyFile(file, list, stop);
    if (startsAsZip(text)) {
        const ZipReader archive(file);
        if (pt::isExportedProgram(archive))
            return pt::readExportedProgram(archive, text.size(), list, stop);
        return pt::isTorchArchive(archive) ? pt::readArchive(archive, text.size(), list, stop)
                                           : readNpzFile(archive, stop);
    }
    if (const std::string mistake = knownMistake(text); !mistake.empty())
        throw UnsupportedArray(mistake);
    // Damaged binary data must not be searched for something that looks like a print.
    if (hasSuffix(path, binarySuffixes))
        throw BadFile(fmt::format("it does not begin as a {} file does, so it is damaged or of another format",
                                  path.extension().string()));
    const std::string other = otherFormatBySuffix(path);
    if (!other.empty() && text.find('\0') != std::string_view::npos)
        throw UnsupportedArray(other);
    return readText(text, path, stop);
}

std::vector<fs::path> filesUnder(const fs::path& folder, const std::stop_token& stop) {
    std::vector<fs::path> files;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
        throwIfStopped(stop);
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (entry->is_symlink() || !entry->is_directory())
            files.push_back(entry->path().lexically_relative(folder));
        if (files.size() > mostFilesInFolder)
            throw BadFile(fmt::format("it has more than the limit of {} files", mostFilesInFolder));
    }
    std::ranges::sort(files);
    return files;
}

/// In a folder, where what is merely of another kind does not keep the rest from being read.
TensorFile readIfTensors(const fs::path& path, const std::stop_token& stop) {
    std::error_code ignored;
    const bool isBinary = hasSuffix(path, binarySuffixes) || isBinaryTensorFile(path);
    if (fs::is_directory(path, ignored))
        return {.unread = {{"", "it is a link to a folder, and was not followed"}}};
    if (fs::is_other(path, ignored) || !(isBinary || hasSuffix(path, textSuffixes) || hasSuffix(path, tableSuffixes)))
        return {};
    try {
        return readContents(path, stop);
    } catch (const UnsupportedArray& reason) {
        return isBinary ? TensorFile{.unread = {{"", reason.what()}}} : TensorFile();
    }
}

TensorFile readFolder(const fs::path& folder, const std::stop_token& stop) {
    std::vector<std::pair<fs::path, TensorFile>> files;
    std::map<fs::path, int> filesByStem;
    std::vector<std::string> others;
    for (const fs::path& name : filesUnder(folder, stop)) {
        throwIfStopped(stop);
        TensorFile file = readingIn(name.string(), [&] { return readIfTensors(folder / name, stop); });
        if (holdsNothing(file)) {
            others.push_back(name.string());
            continue;
        }
        ++filesByStem[fs::path(name).replace_extension()];
        files.emplace_back(name, std::move(file));
    }

    TensorFile whole;
    for (auto& [name, file] : files) {
        const fs::path stem = fs::path(name).replace_extension();
        const std::string prefix = filesByStem[stem] > 1 ? name : stem;
        const bool lone = file.tensors.size() + file.unread.size() == 1;
        for (NamedTensor& tensor : file.tensors) {
            tensor.name = lone && !tensor.named ? prefix : prefix + "/" + tensor.name;
            tensor.named = true;
            whole.tensors.push_back(std::move(tensor));
        }
        for (NamedTensor& value : file.plainValues) {
            value.name = prefix + "/" + value.name;
            whole.plainValues.push_back(std::move(value));
        }
        whole.holdsPlainValues |= file.holdsPlainValues;
        for (UnreadTensor& unread : file.unread) {
            unread.name = unread.name.empty() || (lone && unread.print && unread.print->tensor.label.empty())
                              ? prefix
                              : prefix + "/" + unread.name;
            whole.unread.push_back(std::move(unread));
        }
        for (const std::string& note : file.notes)
            whole.notes.push_back(name.string() + ": " + note);
    }
    if (!others.empty())
        whole.notes.push_back(passedOverNote(others));
    whole.otherFiles = std::move(others);
    return whole;
}

void nameEachOnce(TensorFile& file, const fs::path& path) {
    std::set<std::string> taken;
    std::map<std::string, int> uses;
    const auto settle = [&](std::string& name) {
        const std::string wanted = name.empty() ? path.stem().string() : name;
        for (name = wanted; !taken.insert(name).second;)
            name = fmt::format("{}#{}", wanted, ++uses[wanted] + 1);
    };
    for (NamedTensor& tensor : file.tensors)
        settle(tensor.name);
    for (UnreadTensor& unread : file.unread)
        settle(unread.name);
    for (NamedTensor& value : file.plainValues)
        settle(value.name);
}

} // namespace

TensorFile readTensorFile(const fs::path& path, const std::stop_token& stop) {
    return readingIn(path.string(), [&] {
        std::error_code ignored;
        TensorFile file = fs::is_directory(path, ignored) ? readFolder(path, stop) : readContents(path, stop);
        nameEachOnce(file, path);
        if (const std::string other = otherFormatBySuffix(path); holdsNothing(file) && !other.empty())
            throw BadFile(other);
        if (holdsNothing(file))
            throw BadFile(
                "it holds no tensor; .npy, .npz, safetensors, .pt, .pt2, CSV and printed tensors can be read");
        if (file.tensors.empty() && !file.unread.empty() && !file.unread[0].print)
            throw BadFile(quotedWord(file.unread[0].name) + ": " + file.unread[0].reason);
        return file;
    });
}

bool isBinaryTensorFile(const fs::path& path) {
    return startsAsBinary(firstBytes(path, recognisingBytes)) && !isCaseFile(path);
}

} // namespace sleuth

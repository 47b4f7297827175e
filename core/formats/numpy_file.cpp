#include "core/formats/numpy_file.h"

#include "core/formats/mapped_file.h"
#include "core/formats/npy.h"
#include "core/formats/zip_reader.h"

#include <fmt/core.h>

namespace sleuth {

TensorFile readNpyFile(Bytes file, const std::stop_token& stop) {
    TensorFile result;
    do {
        const std::string name = fmt::format("array {}", result.tensors.size() + 1);
        result.tensors.push_back({name, denseTensor(takeNpy(file, stop)), false});
    } while (textOf(file.view).starts_with(npyMagic));
    if (!file.view.empty())
        throw BadFile(fmt::format("it holds {} bytes more than its header claims", file.view.size()));
    if (result.tensors.size() == 1)
        result.tensors[0].name.clear();
    return result;
}

TensorFile readNpzFile(const ZipReader& archive, const std::stop_token& stop) {
    constexpr std::string_view suffix = ".npy";
    TensorFile result;
    std::vector<std::string> others;
    for (const std::string& member : archive.names()) {
        throwIfStopped(stop);
        // macOS adds such a twin of each file, with its attributes.
        if (!member.ends_with(suffix) || member.starts_with("__MACOSX/")) {
            others.push_back(member);
            continue;
        }
        const std::string name = member.substr(0, member.size() - suffix.size());
        readingIn(quotedWord(member), [&] {
            try {
                result.tensors.push_back({name, denseTensor(readNpyMember(archive, member, stop))});
            } catch (const UnsupportedArray& reason) {
                result.unread.push_back({name, reason.what()});
            }
        });
    }
    if (!others.empty())
        result.notes.push_back(passedOverNote(others));
    return result;
}

std::string passedOverNote(const std::vector<std::string>& names) {
    if (names.size() == 1)
        return quotedWord(names[0]) + " is no tensor file, and was passed over.";
    return fmt::format("{} files, such as {}, are no tensor files, and were passed over.", names.size(),
                       quotedWord(names[0]));
}

} // namespace sleuth

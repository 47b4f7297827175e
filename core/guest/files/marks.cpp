#include "core/guest/files/marks.h"

#include "core/guest/files/kernel.h"
#include "core/guest/files/view.h"

namespace sleuth::files {
namespace {

std::string_view fileName(Mark mark) {
    return mark == Mark::Removed ? ".tensorsleuth-removed" : ".tensorsleuth-own-attributes";
}

} // namespace

bool hasMark(std::string_view path, Mark mark) {
    return kernel::exists(Path(view::folder(), "/marks", path).appendName(fileName(mark)).cString());
}

int setMark(std::string_view path, Mark mark) {
    Path marker(view::folder(), "/marks");
    while (!path.empty()) {
        const std::string_view step = path.substr(0, path.find('/', 1));
        path.remove_prefix(step.size());
        if (const int error = kernel::makePrivateFolder(marker.append(step).cString()))
            return error;
    }
    return kernel::Descriptor(marker.appendName(fileName(mark)).cString(), O_RDONLY | O_CREAT, S_IRUSR).error();
}

} // namespace sleuth::files

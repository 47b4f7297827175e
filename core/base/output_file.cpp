#include "core/base/output_file.h"

#include "core/base/files.h"

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// A pipe or device cannot be replaced, only written.
bool isStream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(fs::status(path, ignored));
}

} // namespace

void checkWritable(const fs::path& path, const fs::path& input) {
    const std::string problem = "cannot write " + path.string();
    std::error_code ignored;
    if (fs::equivalent(path, input, ignored))
        throw std::runtime_error(problem + ": it is the " + (input.extension() == ".sleuth" ? "case" : "script") +
                                 " itself");
    if (fs::is_directory(path, ignored))
        throw std::runtime_error(problem + ": it is a folder");
    if (!isStream(path))
        checked(::access(fs::weakly_canonical(fs::absolute(path)).parent_path().c_str(), W_OK | X_OK), problem);
}

void replaceFile(const fs::path& path, std::string_view contents) {
    if (isStream(path))
        return writeFile(path, contents);
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const fs::path draft = target.string() + "." + std::to_string(::getpid()) + ".part";
    try {
        writeFile(draft, contents);
        fs::rename(draft, target);
    } catch (const std::system_error& failure) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        throw std::system_error(failure.code(), "cannot write " + path.string());
    }
}

} // namespace sleuth

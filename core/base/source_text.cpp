#include "core/base/source_text.h"

#include "core/base/files.h"
#include "core/base/notebook.h"

namespace sleuth {

std::string readSource(const std::string& file) {
    const std::optional<NotebookPath> notebook = notebookPath(file);
    return notebook && notebook->cell > 0 ? notebookCode(readFile(notebook->file), notebook->cell) : readFile(file);
}

bool isUsersSource(const std::string& file) {
    for (const char* library :
         {"/include/c++/", "/include/ATen/", "/include/c10/", "/include/torch/", "/aten/src/ATen/", "/include/oneapi/",
          "/include/tensorsleuth/", "/site-packages/", "/dist-packages/"})
        if (file.find(library) != std::string::npos)
            return false;
    // Not all of /usr: containers keep the user's project in /usr/src, and our scenarios lie in /usr/share.
    for (const char* system : {"/usr/include/", "/usr/lib/", "/usr/local/include/", "/usr/local/lib/"})
        if (file.starts_with(system))
            return false;
    std::error_code ignored;
    return file.starts_with('/') && std::filesystem::exists(file, ignored);
}

} // namespace sleuth

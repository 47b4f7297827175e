#include "core/base/installation.h"
#include "core/base/kept_process.h"
#include "core/formats/mapped_file.h"
#include "core/formats/torch/torch_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>

namespace sleuth::pt {

Listing listInChild(std::string_view pickle, Form form, const std::stop_token& stop) {
    const std::string problem = "cannot start the reader of its pickle";
    const std::filesystem::path program = libraryFolder() / "tensorsleuth-unpickle";
    checked(::access(program.c_str(), X_OK), problem + ", " + program.string());
    const Descriptor input(checked(::memfd_create("pickle", MFD_CLOEXEC), problem));
    const Descriptor output(checked(::memfd_create("listing", MFD_CLOEXEC), problem));
    writeAll(input, std::as_bytes(std::span(pickle)), problem);

    int status = 0;
    {
        const KeptProcess child({{program, form == Form::Zip ? "zip" : "legacy"}, {}, input.get(), output.get()});
        const std::stop_callback endOnStop(stop, [&] { child.end(); });
        while (::read(child.statusSource(), &status, sizeof status) < 0 && errno == EINTR) {
        }
    }
    throwIfStopped(stop);
    if (WIFSIGNALED(status))
        throw BadFile(fmt::format("the reader of its pickle was ended: {}", ::strsignal(WTERMSIG(status))));
    ::lseek(output.get(), 0, SEEK_SET);
    return decodeListing(textOf(mapFile(output).view));
}

} // namespace sleuth::pt

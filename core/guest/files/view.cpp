#include "core/guest/files/view.h"

#include "core/guest/factors/uses.h"
#include "core/guest/files/hindrances.h"
#include "core/guest/files/kernel.h"
#include "core/guest/files/landlock.h"
#include "core/guest/files/supervisor/supervisor.h"

#include <atomic>
#include <cstdlib>
#include <pthread.h>
#include <sys/mman.h>

namespace sleuth::files::view {
namespace {

struct SharedState {
    std::atomic<bool> changed;
    std::atomic<bool> restricted;
    std::atomic<bool> supervisorTried;
    std::atomic<int> supervisor;
};

// Not a Path, whose constructor would wipe it if a hook has started the view before this library's constructors run.
struct Setting {
    std::array<char, PATH_MAX> text;
    size_t size;

    void set(const Path& path) { size = path.view().copy(text.data(), text.size()); }
    std::string_view get() const { return {text.data(), size}; }
};

Setting folderSetting;
Setting workspaceSetting;
Setting writtenSetting;
SharedState* shared = nullptr;
std::atomic<bool> environmentRead = false;
int servedThread = 0;

int canonicalFolder(const char* path, Path& result) {
    const kernel::Descriptor opened(path, O_PATH | O_DIRECTORY);
    if (opened.error() != 0)
        return opened.error();
    return kernel::readLink(kernel::DescriptorLink(opened.number()).cString(), result);
}

int mapSharedState(const Path& folder, SharedState*& state) {
    const kernel::Descriptor file(Path(folder.view(), "/state").cString(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    if (file.error() != 0)
        return file.error();
    if (const int error = kernel::attempt(SYS_ftruncate, file.number(), sizeof(SharedState)))
        return error;
    const long address =
        kernel::call(SYS_mmap, nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0L);
    if (address < 0)
        return static_cast<int>(-address);
    state = reinterpret_cast<SharedState*>(address);
    return 0;
}

void startFromEnvironment() {
    if (environ == nullptr || environmentRead.exchange(true))
        return;
    const char* folder = std::getenv(folderVariable);
    if (folder == nullptr)
        return;
    if (const int error = start(folder)) {
        dprintf(STDERR_FILENO, "tensorsleuth: cannot protect your files, because %s=%s is unusable: %s\n",
                folderVariable, folder, std::strerror(error));
        _exit(125);
    }
}

[[gnu::constructor]] void startOnLoad() {
    startFromEnvironment();
    pthread_atfork(nullptr, nullptr, admitSupervisor);
}

} // namespace

int attach(const char* requestedFolder) {
    environmentRead = true;
    Path folder;
    Path workspace;
    const char* requestedWorkspace = std::getenv(workspaceVariable);
    if (const int error = canonicalFolder(requestedFolder, folder))
        return error;
    if (const int error = canonicalFolder(requestedWorkspace ? requestedWorkspace : requestedFolder, workspace))
        return error;
    if (workspace.view() == "/" || !isWithin(folder.view(), workspace.view()))
        return EINVAL;
    for (const char* part : {"/written", "/marks", "/scratch"})
        if (const int error = kernel::makePrivateFolder(Path(folder.view(), part).cString()))
            return error;
    SharedState* state = nullptr;
    if (const int error = mapSharedState(folder, state))
        return error;

    folderSetting.set(folder);
    workspaceSetting.set(workspace);
    writtenSetting.set(Path(folder.view(), "/written"));
    shared = state;
    return 0;
}

int start(const char* requestedFolder) {
    if (const int error = attach(requestedFolder))
        return error;
    factors::start(Path(parentOf(folder())).cString());
    // Children inherit the restriction, and the kernel stacks only 16 of them.
    const bool inherits = mayBeRestricted();
    if (!(shared->restricted && inherits) && restrictWritesTo(Path(workspace()).cString()))
        shared->restricted = true;
    // After Landlock, which then holds for the supervisor too. A test suite that goes on after a crash needs a new one.
    if (!shared->supervisorTried.exchange(true) || (shared->supervisor != 0 && !inherits)) {
        shared->supervisor = supervisor::start();
        if (shared->supervisor == 0)
            noteHindrance(hindrance::noSupervisor);
    }
    admitSupervisor();
    return 0;
}

void admitSupervisor() {
    if (shared != nullptr)
        supervisor::admit(shared->supervisor);
}

void actFor(int thread) {
    servedThread = thread;
}

int actingFor() {
    return servedThread;
}

void noteHindrance(const char* name) {
    kernel::call(SYS_mknodat, AT_FDCWD, Path(folder(), "/", name).cString(), S_IFREG | S_IRUSR, 0);
}

bool isActive() {
    // The constructors of the program's own libraries run before ours, and may already write.
    if (!environmentRead.load(std::memory_order_relaxed))
        startFromEnvironment();
    return shared != nullptr;
}

bool differsFromDisk() {
    return isActive() && shared->changed;
}

void noteChange() {
    if (!shared->changed)
        shared->changed = true;
}

std::string_view folder() {
    return folderSetting.get();
}

std::string_view workspace() {
    return workspaceSetting.get();
}

std::string_view writtenRoot() {
    return writtenSetting.get();
}

bool isExempt(std::string_view path) {
    return isWithin(path, workspace()) || isWithin(path, "/proc") || isWithin(path, "/sys");
}

bool translateBack(Path& path) {
    if (!isWithin(path.view(), writtenRoot()))
        return false;
    path.replacePrefix(writtenRoot().size(), path.size() == writtenRoot().size() ? "/" : "");
    return true;
}

} // namespace sleuth::files::view

// For a freshly forked process that has one thread. Returns 0 or an errno.
extern "C" [[gnu::visibility("default")]] int tensorsleuth_files_start(const char* dir) {
    return sleuth::files::view::start(dir);
}

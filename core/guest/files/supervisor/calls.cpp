// Makes a caller's file call in the view, mostly through the hooks, which this process has too.
#include "core/guest/files/supervisor/calls.h"

#include "core/guest/files/changes.h"
#include "core/guest/files/hindrances.h"
#include "core/guest/files/listing.h"
#include "core/guest/files/view.h"

#include <algorithm>
#include <sys/statfs.h>

namespace sleuth::files::supervisor {
namespace {

// A path among a call's arguments, as the supervisor can use it.
class Name {
public:
    // Without a path, or with an empty one under AT_EMPTY_PATH, the descriptor itself is meant.
    Name(const Caller& caller, int theirFolder, uint64_t address, uint64_t flags = 0)
        : error(address == 0 ? 0 : caller.readPath(address, text)),
          isDescriptor(address == 0 || (text.size() == 0 && (flags & AT_EMPTY_PATH) != 0)),
          opened(text.view().starts_with('/') ? "/" : caller.linkTo(theirFolder).cString(), O_PATH) {
        if (isDescriptor)
            text.append(caller.linkTo(theirFolder).view());
        if (error == EPERM || opened.error() == EACCES)
            view::noteHindrance(hindrance::unservedCall);
    }

    bool isUsable() const { return error == 0 && opened.error() == 0; }
    int folder() const { return opened.number(); }
    const char* path() const { return text.cString(); }

    int flagsForLastLink(uint64_t flags) const {
        return isDescriptor ? 0 : static_cast<int>(flags) & AT_SYMLINK_NOFOLLOW;
    }
    LastLink lastLinkUnder(uint64_t flags) const {
        return flagsForLastLink(flags) != 0 ? LastLink::Keep : LastLink::Follow;
    }

    // Whether the kernel, left alone, would change something that the view protects, or the wrong thing.
    bool needsViewToChange(LastLink lastLink) const {
        Location location;
        location.resolve(folder(), path(), lastLink);
        return location.diverted || !location.isExempt();
    }

private:
    Path text;
    int error;
    bool isDescriptor;
    kernel::Descriptor opened;
};

long resultOf(long ofLibc) {
    return ofLibc < 0 ? -errno : ofLibc;
}

void adoptUmask(const Caller& caller) {
    umask(caller.numberIn(Path("status"), "\nUmask:", 8));
}

void openFor(const Caller& caller, const Location& location, const open_how& how) {
    // The kernel hands over no descriptor that is only a path.
    const kernel::Descriptor file(location.actual(), static_cast<int>(how.flags) & ~O_PATH, how.mode);
    if (file.error() != 0)
        return caller.give(-file.error());
    caller.giveDescriptor(file.number(), (how.flags & O_CLOEXEC) != 0);
}

void answerOpen(const Caller& caller, const Name& name, const open_how& how) {
    Location location;
    const int error = prepareOpen(location, name.folder(), name.path(), how);
    if (!location.diverted && (error == 0 ? location.actual() != location.written() : !opensForChange(how.flags)))
        return caller.pass();
    if (error != 0)
        return caller.give(-error);
    if (opensForChange(how.flags))
        adoptUmask(caller);
    if (!S_ISFIFO(location.type))
        return openFor(caller, location, how);
    // Opening a named pipe waits for its other end, whose own call may come here.
    if (fork() == 0) {
        openFor(caller, location, how);
        _exit(0);
    }
}

// Only a folder with two layers needs this. Its position cannot be set from here, so the caller's descriptor is
// replaced by one that stands there.
void answerListing(const Caller& caller, const Call& call, const Location& folder) {
    constexpr long firstPosition = 0x7E000000; // Tells our positions from the disk's.
    constexpr long mostEntries = 1 << 24;
    const Path facts = Path("fdinfo/").appendNumber(call.folder);
    const long start = caller.numberIn(facts, "pos:", 10);
    Listing listing;
    if ((start != 0 && (start < firstPosition || start > firstPosition + mostEntries)) || listing.read(folder) != 0)
        return caller.pass();
    long position = firstPosition;
    size_t size = 0;
    for (dirent* entry = nullptr; (entry = listing.next()) != nullptr; ++position) {
        if (position < start)
            continue;
        if (size + entry->d_reclen > static_cast<unsigned>(call.rest[1]))
            break;
        entry->d_off = position + 1;
        if (const int error = caller.write(call.rest[0] + size, entry, entry->d_reclen))
            return caller.give(-error);
        size += entry->d_reclen;
    }
    const kernel::Descriptor moved(folder.actual(), O_RDONLY | O_DIRECTORY);
    int error = kernel::attempt(SYS_lseek, moved.number(), std::max(start, position), SEEK_SET);
    if (error == 0)
        error = caller.replaceDescriptor(call.folder, moved.number(), caller.numberIn(facts, "flags:", 8) & O_CLOEXEC);
    caller.give(error != 0 ? -error : static_cast<long>(size));
}

template <typename Facts, typename Ask>
void answerWithFacts(const Caller& caller, uint64_t address, Ask ask) {
    Facts facts{};
    caller.give(ask(&facts) != 0 ? -errno : -caller.write(address, &facts, sizeof facts));
}

// The place of a call's AT_ flags among the rest of its arguments.
uint64_t flagsOf(const Call& call) {
    switch (call.number) {
    case SYS_statx:
        return call.rest[0];
    case SYS_newfstatat:
    case SYS_faccessat2:
    case SYS_utimensat:
    case fchmodat2Call:
        return call.rest[1];
    case SYS_fchownat:
    case SYS_linkat:
        return call.rest[2];
    case SYS_readlinkat:
        return AT_SYMLINK_NOFOLLOW;
    default:
        return 0;
    }
}

void answerQuestion(const Caller& caller, const Call& call, const Name& name) {
    Location location;
    const int error = location.resolveExisting(name.folder(), name.path(), name.lastLinkUnder(flagsOf(call)));
    const bool isMerged = error == 0 && location.isMergedFolder();
    if (call.number == SYS_getdents64)
        return isMerged ? answerListing(caller, call, location) : caller.pass();
    if (!location.diverted && !isMerged)
        return caller.pass();
    if (error != 0)
        return caller.give(-error);
    const char* path = location.original();
    const int flags = static_cast<int>(flagsOf(call)) & ~AT_EMPTY_PATH;
    const auto [first, second, third] = call.rest;
    switch (call.number) {
    case SYS_newfstatat:
        return answerWithFacts<struct stat>(caller, first,
                                            [&](auto* facts) { return fstatat(AT_FDCWD, path, facts, flags); });
    case SYS_statx:
        return answerWithFacts<struct statx>(
            caller, third, [&](auto* facts) { return statx(AT_FDCWD, path, flags, call.rest[1], facts); });
    case SYS_statfs:
        return answerWithFacts<struct statfs>(caller, first, [&](auto* facts) { return statfs(path, facts); });
    case SYS_faccessat2:
        return caller.give(resultOf(faccessat(AT_FDCWD, path, static_cast<int>(first), flags)));
    case SYS_readlinkat: {
        std::array<char, PATH_MAX> target{};
        const long size = resultOf(readlink(path, target.data(), std::min(target.size(), size_t{second})));
        return caller.give(size > 0 && caller.write(first, target.data(), size) != 0 ? -EFAULT : size);
    }
    default:
        // Nobody can change another process's folder or program for it.
        if (location.actual() == location.written())
            view::noteHindrance(hindrance::unservedCall);
        return caller.pass();
    }
}

void answerMove(const Caller& caller, const Call& call, const Name& from) {
    const Name to(caller, static_cast<int>(call.rest[0]), call.rest[1]);
    const bool links = call.number == SYS_linkat;
    const int flags = static_cast<int>(call.rest[2]);
    const bool follows = links && (flags & (AT_SYMLINK_FOLLOW | AT_EMPTY_PATH)) != 0;
    if (!to.isUsable() || !(from.needsViewToChange(follows ? LastLink::Follow : LastLink::Entry) ||
                            to.needsViewToChange(LastLink::Entry)))
        return caller.pass();
    caller.give(
        resultOf(links ? linkat(from.folder(), from.path(), to.folder(), to.path(), follows ? AT_SYMLINK_FOLLOW : 0)
                       : renameat2(from.folder(), from.path(), to.folder(), to.path(), flags)));
}

long changeEntry(const Caller& caller, const Call& call, const Name& name) {
    const auto [first, second, third] = call.rest;
    if (call.number == SYS_unlinkat)
        return resultOf(unlinkat(name.folder(), name.path(), static_cast<int>(first)));
    if (call.number == SYS_symlinkat) {
        Path target;
        const int error = caller.readPath(first, target);
        return error != 0 ? -error : resultOf(symlinkat(target.cString(), name.folder(), name.path()));
    }
    adoptUmask(caller);
    return resultOf(call.number == SYS_mkdirat ? mkdirat(name.folder(), name.path(), first)
                                               : mknodat(name.folder(), name.path(), first, second));
}

long changeFile(const Caller& caller, const Call& call, const Name& name) {
    const auto [first, second, third] = call.rest;
    const int flags = name.flagsForLastLink(flagsOf(call));
    if (call.number == fchmodat2Call)
        return resultOf(fchmodat(name.folder(), name.path(), first, flags));
    if (call.number == SYS_fchownat)
        return resultOf(fchownat(name.folder(), name.path(), first, second, flags));
    if (call.number == SYS_truncate) {
        Location location;
        const int error = prepareOpen(location, name.folder(), name.path(), O_WRONLY | (first == 0 ? O_TRUNC : 0));
        return error != 0 ? -error : kernel::call(SYS_truncate, location.actual(), first);
    }
    std::array<timespec, 2> times{{{0, UTIME_NOW}, {0, UTIME_NOW}}};
    const int error = first == 0 ? 0 : caller.read(first, times.data(), sizeof times);
    return error != 0 ? -error : resultOf(utimensat(name.folder(), name.path(), times.data(), flags));
}

} // namespace

void answer(const Caller& caller) {
    const Call call = inNewestForm(caller.call());
    const Name name(caller, call.folder, call.path, flagsOf(call));
    if (!name.isUsable())
        return caller.pass();
    view::actFor(caller.thread());
    open_how how{static_cast<unsigned>(call.rest[0]), call.rest[1] & ALLPERMS};
    switch (call.number) {
    case SYS_openat2:
        return caller.read(call.rest[0], &how, sizeof how) == 0 ? answerOpen(caller, name, how) : caller.pass();
    case SYS_openat:
        return answerOpen(caller, name, how);
    case SYS_renameat2:
    case SYS_linkat:
        return answerMove(caller, call, name);
    case SYS_mkdirat:
    case SYS_mknodat:
    case SYS_symlinkat:
    case SYS_unlinkat:
        return name.needsViewToChange(LastLink::Entry) ? caller.give(changeEntry(caller, call, name)) : caller.pass();
    case SYS_truncate:
    case fchmodat2Call:
    case SYS_fchownat:
    case SYS_utimensat:
        return name.needsViewToChange(name.lastLinkUnder(flagsOf(call))) ? caller.give(changeFile(caller, call, name))
                                                                         : caller.pass();
    default:
        return answerQuestion(caller, call, name);
    }
}

} // namespace sleuth::files::supervisor

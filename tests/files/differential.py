"""Applies the same random operations to a real tree and, through the view, to its twin, and compares every result.

Usage: differential.py FIRST_SEED COUNT [unprivileged] [unhooked], in an empty folder, with the library preloaded but
not started. With `unhooked` the library is only loaded, so that every call goes by way of the supervisor.
"""
import ctypes
import errno
import os
import random
import shutil
import stat
import sys
import traceback
from pathlib import Path
from typing import Any, Callable, Dict, List

SKIPPED = 77
NOBODY = 65534
NAMES = ["a", "b", "c"]
STEPS = 150
AT_FDCWD = -100
RENAME_EXCHANGE = 2
IS_UNHOOKED = "unhooked" in sys.argv
libc = ctypes.CDLL(None, use_errno=True)
library = ctypes.CDLL(os.environ["FILES_LIBRARY"]) if IS_UNHOOKED else libc


def describe(path: str) -> Any:
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return os.readlink(path)
    if stat.S_ISDIR(status.st_mode):
        return status.st_mode, {name: describe(f"{path}/{name}") for name in sorted(os.listdir(path))}
    return status.st_mode, status.st_mtime == 5, Path(path).read_bytes()


def stamps(root: str) -> Dict[Path, int]:
    """Any change to a file, even to its mode, moves its ctime."""
    return {path: path.lstat().st_ctime_ns for path in [Path(root), *Path(root).rglob("*")]}


def plant(folder: Path, chance: random.Random, depth: int) -> None:
    folder.mkdir()
    for name in NAMES:
        kind = chance.random()
        if kind < 0.5 and depth > 0:
            plant(folder / name, chance, depth - 1)
        elif kind < 0.8:
            (folder / name).write_text(str(kind))
            (folder / name).chmod(chance.choice([0o644, 0o644, 0o444]))
        elif kind < 0.9:
            (folder / name).symlink_to(chance.choice(NAMES))
    folder.chmod(chance.choice([0o755] * 6 + [0o555]))


def open_and_use(path: str, flags: int, folder: Any = None) -> Any:
    descriptor = os.open(path, flags, 0o644, dir_fd=folder)
    try:
        return os.write(descriptor, b"new") if flags & os.O_ACCMODE else os.read(descriptor, 99)
    finally:
        os.close(descriptor)


def with_descriptor(path: str, use: Callable[[int], Any]) -> Any:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return use(descriptor)
    finally:
        os.close(descriptor)


def from_inside(folder: str, use: Callable[[], Any]) -> Any:
    root = os.getcwd()
    os.chdir(folder)
    try:
        return os.path.relpath(os.getcwd(), root), use()
    finally:
        os.chdir(root)


def rename(first: str, second: str, flags: int) -> str:
    if libc.renameat2(AT_FDCWD, first.encode(), AT_FDCWD, second.encode(), flags) == 0:
        return "done"
    # Kernels disagree on whether a misplaced slash is reported before other mistakes.
    return "failed" if first.endswith("/") or second.endswith("/") else errno.errorcode[ctypes.get_errno()]


def random_path(chance: random.Random) -> str:
    parts = chance.choices(NAMES, k=chance.choice([1, 1, 2, 2, 3]))
    # No link points upwards, so that going back one step cannot leave the tree.
    detour = chance.choice([""] * 8 + ["./", "a/../"])
    return detour + "/".join(parts) + chance.choice([""] * 12 + ["/"])


def step(chance: random.Random) -> str:
    path, other, name = random_path(chance), random_path(chance), chance.choice(NAMES)
    flags = chance.choice([os.O_RDONLY, os.O_WRONLY, os.O_RDWR | os.O_APPEND, os.O_WRONLY | os.O_TRUNC])
    flags |= chance.choice([0, os.O_CREAT, os.O_CREAT, os.O_CREAT | os.O_EXCL, os.O_NOFOLLOW])
    mode = chance.choice([0o700, 0o755])
    operations: Dict[str, Callable[[], Any]] = {
        "open": lambda: open_and_use(path, flags),
        "openat": lambda: with_descriptor(path, lambda folder: open_and_use(name, flags, folder)),
        "open from inside": lambda: from_inside(path, lambda: open_and_use(name, flags)),
        "list parent": lambda: from_inside(path, lambda: sorted(os.listdir(".."))),
        "list": lambda: sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in os.scandir(path)),
        "list descriptor": lambda: sorted(with_descriptor(path, os.listdir)),
        "stat": lambda: os.stat(path).st_mode,
        "access": lambda: os.access(path, os.W_OK),
        "describe": lambda: describe(path),
        "mkdir": lambda: os.mkdir(path),
        "rmdir": lambda: os.rmdir(path),
        "unlink": lambda: os.unlink(path),
        "rename": lambda: rename(path, other, 0),
        "exchange": lambda: rename(path, other, RENAME_EXCHANGE),
        "link": lambda: os.link(path, other),
        "symlink": lambda: os.symlink(name, path),
        "truncate": lambda: os.truncate(path, 2),
        "chmod": lambda: os.chmod(path, mode),
        "fchmod": lambda: with_descriptor(path, lambda descriptor: os.fchmod(descriptor, mode)),
        "utime": lambda: os.utime(path, (5, 5)),
    }
    if IS_UNHOOKED:  # The supervisor cannot change another process's folder.
        del operations["open from inside"], operations["list parent"]
    operation = chance.choice(list(operations))
    try:
        result = operations[operation]()
    except OSError as error:
        result = errno.errorcode[error.errno]
    return f"{operation} {path} {other} {name} {flags:o}: {result}"


def play(seed: int, root: str, log: str, view: str = "") -> List[str]:
    if os.fork() == 0:
        try:
            os.chdir(root)
            assert not view or library.tensorsleuth_files_start(view.encode()) == 0
            if view and IS_UNHOOKED and os.path.exists(f"{view}/no-supervisor"):
                os._exit(SKIPPED)
            chance = random.Random(seed)
            Path(log).write_text("\n".join([step(chance) for _ in range(STEPS)] + [str(describe("."))]))
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    status = os.wait()[1]
    if status >> 8 == SKIPPED:
        sys.exit(SKIPPED)
    assert status == 0, f"seed {seed}"
    return Path(log).read_text().splitlines()


def compare(seed: int, workspace: str) -> None:
    real, twin, view = f"real{seed}", f"twin{seed}", f"{workspace}/view{seed}"
    plant(Path(real), random.Random(seed), 3)
    shutil.copytree(real, twin, symlinks=True)
    os.mkdir(view)
    before = stamps(twin)
    expected = play(seed, real, f"{workspace}/log")
    actual = play(seed, twin, f"{workspace}/log", view)
    for number, (wanted, got) in enumerate(zip(expected, actual)):
        assert wanted == got, f"seed {seed}, step {number}\nreal: {wanted}\nview: {got}"
    assert stamps(twin) == before, f"seed {seed} changed an original"


def main() -> None:
    first, count = int(sys.argv[1]), int(sys.argv[2])
    workspace = os.environ["TENSORSLEUTH_WORKSPACE"]
    if "unprivileged" in sys.argv and os.geteuid() == 0:
        for folder in (".", workspace):
            os.chown(folder, NOBODY, NOBODY)
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        set_dumpable = 4  # Without it, /proc/self stays root's.
        libc.prctl(set_dumpable, 1, 0, 0, 0)
    for seed in range(first, first + count):
        compare(seed, workspace)


if __name__ == "__main__":
    main()

"""Uses files the way scripts do. Runs in the project of view_test.cpp; the argument picks the scenario."""
import ctypes
import errno
import glob
import importlib
import logging
import multiprocessing
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

SKIPPED = 77
raises = unittest.TestCase().assertRaises


def require(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        sys.exit(SKIPPED)


def checkpoint_and_log() -> None:
    logging.basicConfig(filename="notes.txt", format=" %(message)s")
    logging.error("logged")
    assert Path("link").read_text() == "original logged\n"
    with tempfile.NamedTemporaryFile("w", dir="data", delete=False) as draft:
        draft.write("replaced")
    os.replace(draft.name, "data/a.txt")
    assert Path("data/a.txt").read_text() == "replaced"


def trees() -> None:
    shutil.copytree("data", "copy")
    shutil.rmtree("data")
    os.mkdir("data")
    assert sorted(glob.glob("**/*.txt", recursive=True)) == ["copy/a.txt", "copy/sub/b.txt", "notes.txt"]
    with tempfile.TemporaryDirectory() as folder:
        shutil.move("copy", folder)
        assert Path(folder, "copy/sub/b.txt").read_text() == "beta"
    assert not os.path.exists(folder)


def unpinned_listing_order() -> None:
    before = os.listdir()
    Path("notes.txt").write_text("changed")
    Path("new.txt").touch()
    assert os.listdir() == before + ["new.txt"]


def large_folder() -> None:
    names = {f"{number:0200}" for number in range(700)}
    for name in names:
        Path("data", name).touch()
    assert set(os.listdir("data")) == names | {"a.txt", "sub"}


def database() -> None:
    writer = sqlite3.connect("results.db")
    writer.executescript("pragma journal_mode=wal; create table loss(value); insert into loss values (3)")
    assert sqlite3.connect("results.db").execute("select * from loss").fetchall() == [(3,)]


def new_module() -> None:
    sys.path.insert(0, os.getcwd())
    with raises(ImportError):
        importlib.import_module("generated")
    Path("generated.py").write_text("value = 5")
    assert importlib.import_module("generated").value == 5


def read_only_descriptor() -> None:
    descriptor = os.open("notes.txt", os.O_RDONLY)
    os.fchmod(descriptor, 0o600)
    os.utime(descriptor, (5, 5))
    assert (os.stat("notes.txt").st_mode & 0o777, os.stat("notes.txt").st_mtime) == (0o600, 5)
    Path(f"/dev/fd/{os.open('data/a.txt', os.O_RDONLY)}").write_text("through proc")
    assert Path("data/a.txt").read_text() == "through proc"


def extended_attributes() -> None:
    try:
        os.setxattr(os.environ["TENSORSLEUTH_WORKSPACE"], "user.probe", b"")
    except OSError:
        sys.exit(SKIPPED)
    os.setxattr("notes.txt", "user.tag", b"1")
    os.setxattr(os.open("data", os.O_RDONLY), "user.tag", b"2")
    assert (os.getxattr("link", "user.tag"), os.getxattr("data", "user.tag")) == (b"1", b"2")


def racing_writers() -> None:
    def append(_: int) -> None:
        with open("notes.txt", "a") as notes:
            notes.write("x")
        subprocess.run("printf y >> data/sub/b.txt", shell=True, check=True)
        assert sorted(os.listdir("data")) == ["a.txt", "sub"]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(append, range(32)))
    assert Path("notes.txt").read_text() == "original" + "x" * 32
    assert Path("data/sub/b.txt").read_text() == "beta" + "y" * 32


def own_environment() -> None:
    subprocess.run(["/bin/sh", "-c", "printf child > notes.txt"], env={"LANG": "C"}, check=True)
    assert Path("notes.txt").read_text() == "child"


def written_library() -> None:
    shutil.copy(os.environ["PLUGIN"], "built.so")
    assert ctypes.CDLL("./built.so").answer() == 42


def sockets() -> None:
    name = "data/" + "s" * 100
    server, client = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
    server.bind(name)
    server.listen()
    client.connect(name)
    assert server.getsockname() == client.getpeername() == name
    with raises(OSError):
        socket.socket(socket.AF_UNIX).bind(name)
    first, second = (socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) for _ in range(2))
    first.bind("first")
    second.bind("second")
    first.sendto(b"ping", "second")
    second.sendto(b"pong", second.recvfrom(4)[1])
    assert first.recv(4) == b"pong"


def early_rank() -> None:
    """Once a run has bound a port, a later run's early connection does not reach the stranger who has it."""
    stranger = socket.create_server(("127.0.0.1", 0))
    address = stranger.getsockname()
    for name in ("first", "second"):
        folder = os.path.join(os.environ["TENSORSLEUTH_WORKSPACE"], name)
        os.mkdir(folder)
        if os.fork() == 0:
            assert ctypes.CDLL(None).tensorsleuth_files_start(folder.encode()) == 0
            assert socket.socket().connect_ex(address) == (0 if name == "first" else errno.ECONNREFUSED)
            server = socket.create_server(address)
            socket.create_connection(address).send(b"own")
            os._exit(server.accept()[0].recv(3) != b"own")
        assert os.wait()[1] == 0


def release(semaphore: Any) -> None:
    semaphore.release()


def shared_memory() -> None:
    from multiprocessing.shared_memory import SharedMemory
    context = multiprocessing.get_context("spawn")
    memory, semaphore = SharedMemory(create=True, size=8), context.Semaphore(0)
    child = context.Process(target=release, args=(semaphore,))
    child.start()
    assert semaphore.acquire(timeout=60)
    kept = os.listdir(os.environ["TENSORSLEUTH_FILES"] + "/written/dev/shm")
    assert memory.name in kept and any(name.startswith("sem.") for name in kept)
    memory.unlink()
    assert memory.name not in os.listdir("/dev/shm")


def memory_map() -> None:
    numpy = require("numpy")
    mapped = numpy.memmap("notes.txt", dtype="uint8", mode="r+")
    mapped[0] = ord("O")
    assert Path("notes.txt").read_text() == "Original"


def training() -> None:
    torch = require("torch")
    torch.save(torch.arange(8), "notes.txt")
    for strategy in ("file_descriptor", "file_system"):
        torch.multiprocessing.set_sharing_strategy(strategy)
        loader = torch.utils.data.DataLoader(torch.load("notes.txt"), batch_size=4, num_workers=2, timeout=60)
        assert [batch.tolist() for batch in loader] == [[0, 1, 2, 3], [4, 5, 6, 7]]


def fork_server() -> None:
    start = ctypes.CDLL(None).tensorsleuth_files_start
    assert start(b"missing") != 0 and start(b"data") != 0
    for _ in range(2):
        folder = tempfile.mkdtemp(dir=os.environ["TENSORSLEUTH_WORKSPACE"])
        if os.fork() == 0:
            assert start(folder.encode()) == 0
            subprocess.run("printf ' run' >> notes.txt", shell=True, check=True)
            assert Path("notes.txt").read_text() == "original run"
            os._exit(0)
        assert os.wait()[1] == 0


def unhooked_write() -> None:
    libc = ctypes.CDLL("libc.so.6")  # Its own functions, not the preloaded ones.
    landlock_create_ruleset = 444
    if libc.syscall(landlock_create_ruleset, None, 0, 1) < 2:
        sys.exit(SKIPPED)
    results = [libc.open(b"notes.txt", os.O_WRONLY), libc.unlink(b"notes.txt"), libc.mkdir(b"new", 0o700)]
    assert [result >= 0 for result in results] == [is_supervised()] * 3
    assert libc.mkdir(os.environ["TENSORSLEUTH_WORKSPACE"].encode() + b"/new", 0o700) == 0


def is_supervised() -> bool:
    return not os.path.exists(os.environ["TENSORSLEUTH_FILES"] + "/no-supervisor")


def own_system_calls() -> None:
    """As safetensors saves: opened through libc, and renamed without it."""
    if not is_supervised():
        sys.exit(SKIPPED)
    libc = ctypes.CDLL("libc.so.6")
    Path("draft").write_text("new")
    assert libc.rename(b"draft", b"notes.txt") == 0 and Path("notes.txt").read_text() == "new"
    assert os.read(libc.open(b"link", os.O_RDONLY), 9) == b"new" and libc.access(b"draft", os.F_OK) == -1
    os.umask(0o027)
    assert libc.mkdir(b"/proc/self/cwd/made", 0o777) == 0 and os.stat("made").st_mode & 0o777 == 0o750
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        reader = pool.submit(libc.open, b"pipe", os.O_RDONLY)
        os.write(libc.open(b"pipe", os.O_WRONLY), b"both ends")
        assert os.read(reader.result(), 9) == b"both ends"
    with raises(ChildProcessError):
        os.wait()


def opening_beneath() -> None:
    no_links, beneath = 4, 8
    hooks = ctypes.CDLL(None, use_errno=True)
    openat2 = 437
    folder = os.open("data", os.O_RDONLY)
    os.symlink("a.txt", "data/alias")
    for call in [hooks.openat2] + [lambda *arguments: hooks.syscall(openat2, *arguments)] * is_supervised():
        def attempt(path: bytes, resolve: int) -> int:
            how = (ctypes.c_uint64 * 3)(os.O_WRONLY | os.O_APPEND, 0, resolve)
            result: int = call(folder, path, how, ctypes.c_size_t(ctypes.sizeof(how)))
            return result if result >= 0 else -ctypes.get_errno()

        assert attempt(b"../notes.txt", beneath) == -errno.EXDEV and attempt(b"alias", no_links) == -errno.ELOOP
        os.write(attempt(b"alias", beneath), b"+")
    assert Path("data/a.txt").read_text() == "alpha+" + "+" * is_supervised()


def static_program() -> None:
    source = """
        #include <stdio.h>
        int main() {
            FILE *in = fopen("input", "r"), *out = fopen("draft", "w");
            return !in || !out || fputc(fgetc(in), out) < 0 || fclose(out) || rename("draft", "notes.txt");
        }"""
    if not is_supervised() or not shutil.which("cc") or subprocess.run(
            ["cc", "-static", "-xc", "-", "-o", "tool"], input=source.encode()).returncode:
        sys.exit(SKIPPED)
    Path("input").write_text("7")
    subprocess.run("./tool", check=True)
    assert Path("notes.txt").read_text() == "7"


if __name__ == "__main__":
    globals()[sys.argv[1]]()

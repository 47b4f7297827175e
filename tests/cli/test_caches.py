"""A library's cache is filled once in a search, and is no result."""
import itertools
import os
import re
import socket

import pytest

from conftest import has_module

# Stands in for huggingface_hub. A download is slow, loud and random, and is logged past the file view.
HUB = """
    import os, random, socket, time
    from . import constants
    def hf_hub_download(repo_id, filename, *, cache_dir=None):
        path = os.path.join(cache_dir or constants.HF_HUB_CACHE, "models--" + repo_id.replace("/", "--"), filename)
        if not os.path.exists(path):
            print("downloading", random.random())
            socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"download", os.environ["DOWNLOAD_LOG"])
            time.sleep(0.3)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path + ".blob", "w") as file:
                file.write("weights")
            os.symlink(filename + ".blob", path)
        with open(path + ".log.lock", "w") as lock:
            lock.write(str(os.getpid() ** 2))
        return path
"""


@pytest.fixture
def count_downloads(sleuth):
    packages = "installed/site-packages/huggingface_hub/"
    sleuth.write(packages + "__init__.py", "from .file_download import hf_hub_download\n")
    sleuth.write(packages + "constants.py", f"HF_HUB_CACHE = {str(sleuth.folder / 'hub')!r}\n")
    sleuth.write(packages + "file_download.py", HUB)
    sleuth.environment.update(PYTHONPATH=str(sleuth.folder / "installed/site-packages"),
                              DOWNLOAD_LOG=str(sleuth.folder / "log"))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as log:
        log.bind(sleuth.environment["DOWNLOAD_LOG"])

        def count():
            for received in itertools.count():
                try:
                    log.recv(9)
                except BlockingIOError:
                    return received

        yield count


def test_a_download_is_made_once_and_changes_no_result(sleuth, count_downloads):
    result = sleuth.script("""
        import random
        from huggingface_hub import hf_hub_download
        random.seed(0)
        print(open(hf_hub_download("a/b", "model")).read(), random.random())
    """, "--jobs", "2")
    assert (result.verdict, count_downloads()) == ("stable", 1), result
    assert "model" not in result.notes and not (sleuth.folder / "hub").exists()


def test_a_cache_in_a_folder_that_the_script_makes_and_removes(sleuth, count_downloads):
    result = sleuth.script("""
        import os, tempfile
        from huggingface_hub import hf_hub_download
        with tempfile.TemporaryDirectory() as folder:
            assert os.listdir(folder) == []
            print(hf_hub_download("a/b", "model", cache_dir=folder))
    """)
    assert (result.verdict, count_downloads()) == ("stable", 1), result


def test_a_result_beside_a_cache_is_compared(sleuth, count_downloads):
    result = sleuth.script("""
        import numpy as np
        from huggingface_hub import hf_hub_download
        hf_hub_download("a/b", "model", cache_dir="out")
        open("out/result.bin", "wb").write(bytes(np.empty(4).data))
    """, "--no-origin")
    assert result.verdict == "diverges", result


def test_temporary_names_are_the_same_in_every_run(sleuth):
    result = sleuth.script("""
        import ctypes, os, tempfile
        def names():
            pattern = ctypes.create_string_buffer(b"XXXXXX")
            ctypes.CDLL(None).mkstemp(pattern)
            return sum(pattern.value), sum(tempfile.mkdtemp().encode())
        if os.fork() == 0:
            print(names(), flush=True)
            os._exit(0)
        os.wait()
        print(names(), names())
    """, "--repeat", "2", "--fail-on", "any")
    assert (result.verdict, result.status) == ("stable", 0), result


@pytest.mark.slow
@pytest.mark.parametrize("library, source", [
    ("torch", "import torch\nprint(torch.compile(lambda x: x.sin() + 1)(torch.ones(3)))"),
    ("numba", "import numba\n@numba.njit(cache=True)\ndef twice(x):\n    return 2 * x\nprint(twice(2), twice(2.5))"),
    ("matplotlib", "def draw():\n    from matplotlib import figure\n    print(figure.Figure())\ndraw()"),
], ids=["inductor", "numba", "matplotlib"])
def test_a_real_cache_is_no_result(any_sleuth, library, source):
    if not has_module(any_sleuth.python, library):
        pytest.skip(f"needs {library}")
    if library == "torch":
        any_sleuth.needs_torch(least=(2, 7))
    any_sleuth.environment["MPLCONFIGDIR"] = str(any_sleuth.folder / "fonts")
    result = any_sleuth.script(source, "--timeout", "400")
    assert result.verdict == "stable", result
    assert os.listdir(any_sleuth.folder) == ["repro.py"] and not re.search(r"\.(so|nbi|json)\b", result.notes)

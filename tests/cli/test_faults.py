"""When the machine or the user gets in the way: no process is left, and nothing untested is called stable."""
import ctypes.util
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from conftest import BINARY

FAULTY = "import numpy as np\nprint('out', np.empty(2))\n"


def wait_until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


def start(sleuth, *options, scenario="repro.py", before=()):
    return subprocess.Popen([*before, BINARY, "run", scenario, "--python", sleuth.python, "--json", "-", *options],
                            cwd=sleuth.folder, env=sleuth.environment, stdout=subprocess.PIPE)


def report_of(inspector):
    return json.loads(inspector.communicate(timeout=300)[0])


def waiting_runs(sleuth):
    """A run that waits makes a folder `waits-PID`."""
    return [int(name[6:]) for _, names, _ in os.walk(sleuth.temporary) for name in names if name.startswith("waits-")]


def is_forked(process):
    return b"\0serve\0" in Path(f"/proc/{process}/cmdline").read_bytes()


def parent_of(process):
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])


WAITS = """
import os, subprocess, time
def wait():
    subprocess.Popen(["sleep", "600"])
    os.mkdir(f"waits-{os.getpid()}")
    time.sleep(600)
"""


@pytest.mark.parametrize("victim, sent, words", [
    ("inspector", signal.SIGINT, "stopped"), ("inspector", signal.SIGKILL, None),
    ("server", signal.SIGKILL, "fork server"), ("keeper", signal.SIGKILL, "fork server")])
def test_a_process_is_interrupted_or_killed(sleuth, victim, sent, words):
    sleuth.write("repro.py", WAITS + "wait()\n")
    earlier = sleuth.write("case.sleuth", "an earlier case")
    inspector = start(sleuth, "--save", "case.sleuth")
    server = parent_of(wait_until(lambda: list(filter(is_forked, waiting_runs(sleuth))))[0])
    os.kill({"inspector": inspector.pid, "server": server, "keeper": parent_of(server)}[victim], sent)
    output = inspector.communicate(timeout=300)[0]
    if words:
        assert inspector.returncode == 2 and words in json.loads(output)["reason"]
    wait_until(lambda: sleuth.leftovers() == [])
    assert sorted(os.listdir(sleuth.folder)) == ["case.sleuth", "repro.py"]
    assert words or earlier.read_text() == "an earlier case"


@pytest.mark.sanitized
def test_a_signal_that_comes_twice_at_once_loses_no_finding(sleuth):
    """That is how `timeout` sends it."""
    sleuth.write("repro.py", FAULTY + WAITS + "if os.environ['OMP_NUM_THREADS'] != '1':\n    wait()\n")
    inspector = start(sleuth, "--save", "case.sleuth")
    wait_until(lambda: waiting_runs(sleuth))
    inspector.send_signal(signal.SIGINT)
    inspector.send_signal(signal.SIGTERM)
    report = report_of(inspector)
    assert (inspector.returncode, report["verdict"], report["complete"]) == (1, "diverges", False)
    assert report["captures"][0]["findings"][0]["origin"]["line"] == 2
    assert sleuth.command("report", "case.sleuth", "-o", "saved.json").status != 2
    assert json.loads((sleuth.folder / "saved.json").read_text())["captures"] == report["captures"]


@pytest.mark.sanitized
def test_a_run_that_is_killed_once_is_not_blamed_on_its_conditions(sleuth):
    sleuth.write("repro.py", """
        import os, signal
        import numpy as np
        if np.empty(1, np.uint8)[0]:
            try:
                os.mkdir(os.environ["TENSORSLEUTH_WORKSPACE"] + "/killed")
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        print("out", np.ones(1))
    """)
    result = sleuth.run("repro.py")
    assert result.verdict == "stable" and "A run was killed" in result.notes, result


@pytest.mark.slow
def test_a_data_loaders_worker_that_is_killed_once(sleuth):
    result = sleuth.script("""
        import os, signal
        import torch
        def collate(rows):
            try:
                os.mkdir(os.environ["TENSORSLEUTH_WORKSPACE"] + "/killed")
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                return torch.tensor(rows)
        print("out", *torch.utils.data.DataLoader([1], num_workers=1, collate_fn=collate))
    """)
    assert result.verdict == "stable" and "A run was killed" in result.notes, result


@pytest.mark.parametrize("condition, verdict, findings", [
    ("np.empty(1, np.uint8)[0]", "diverges", {("uninitialized", "outcome")}), ("True", "inconclusive", set())])
def test_a_run_that_is_killed_every_time(sleuth, condition, verdict, findings):
    result = sleuth.script(f"import os\nimport numpy as np\nif {condition}:\n    os.kill(os.getpid(), 9)\n")
    assert (result.verdict, result.run_findings) == (verdict, findings), result
    assert "lack of memory" in result.reason


@pytest.mark.parametrize("source", [
    "import numpy as np\nprint('out', np.ones(2**20))\n",
    "try:\n    open('log', 'wb').write(bytes(2**23))\nexcept OSError:\n    print('no matter')\n",
    "import numpy as np\nif np.empty(1, np.uint8)[0]:\n    np.zeros(2**20).tofile('large')\nprint(1)\n",
], ids=["a capture", "the script's file", "a poisoned run's file"])
def test_a_full_disk(sleuth, source):
    small_disk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m small "$TMPDIR" && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"], env=sleuth.environment).returncode != 0:
        pytest.skip("needs user namespaces, to mount a small disk")
    sleuth.write("repro.py", source)
    report = report_of(start(sleuth, before=small_disk))
    assert (report["verdict"], report["findings"]) == ("inconclusive", []), report
    assert "no room left in" in report["reason"] and "TMPDIR" in report["reason"]


def test_two_inspectors_at_once_in_one_folder(sleuth):
    for name, maker in (("faulty.py", "empty"), ("clean.py", "ones")):
        sleuth.write(name, f"import numpy as np\nnp.save('shared.npy', np.{maker}(2))\nprint(np.load('shared.npy'))\n")
    both = [start(sleuth, scenario=name) for name in ("faulty.py", "clean.py")]
    assert [report_of(inspector)["verdict"] for inspector in both] == ["diverges", "stable"]
    assert sleuth.leftovers() == [] and not (sleuth.folder / "shared.npy").exists()


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_spaces_and_other_letters_in_every_path(sleuth, locale):
    home = sleuth.folder / "données de Zoë 模型"
    for part in ("bin/tensorsleuth", "lib/tensorsleuth", "share/tensorsleuth"):
        source, copy = BINARY.parents[1] / part, home / "outil à moi" / part
        copy.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copy)(source, copy)
    (home / "tmp é").mkdir()
    (home / "mon modèle.py").write_text(FAULTY)
    done = subprocess.run([home / "outil à moi/bin/tensorsleuth", "run", "mon modèle.py", "--python", sleuth.python],
                          cwd=home, env={**sleuth.environment, "TMPDIR": str(home / "tmp é"), "LC_ALL": locale},
                          capture_output=True, text=True)
    assert done.returncode == 1 and "mon modèle.py:2  print('out', np.empty(2))" in done.stdout, done


def preload(sleuth, source):
    if not shutil.which("c++"):
        pytest.skip("needs a C++ compiler")
    library = sleuth.folder / "libown.so"
    subprocess.run(["c++", "-shared", "-fPIC", "-o", library, sleuth.write("own.cpp", source)], check=True)
    sleuth.environment["LD_PRELOAD"] = str(library)


def test_the_users_own_preload_stays_loaded(sleuth):
    preload(sleuth, 'extern "C" int own_answer() { return 42; }')
    result = sleuth.script(FAULTY + "import ctypes\nassert ctypes.CDLL(None).own_answer() == 42\n", "--repeat", "2")
    assert result.elements("out") == {"uninitialized": [0, 1]}
    assert {run["outcome"]["kind"] for run in result.json["runs"]} == {"finished"}


def test_a_preloaded_operator_new_is_noticed(sleuth):
    preload(sleuth, """
        extern "C" void* __libc_malloc(unsigned long);
        void* operator new(unsigned long size) { return __libc_malloc(size); }
    """)
    result = sleuth.script("print(1)\n")
    assert result.verdict == "inconclusive" and "operator new" in result.reason, result


def test_a_preloaded_jemalloc_gives_way(sleuth):
    if not (library := ctypes.util.find_library("jemalloc")):
        pytest.skip("needs jemalloc")
    sleuth.environment["LD_PRELOAD"] = library
    assert sleuth.script("import numpy as np\nprint(np.ones(1))\n").verdict == "stable"

"""The script must behave as under `python script.py`, and leave the user's files alone."""
import os
import subprocess

import pytest


def test_name_file_arguments_folder_and_siblings(any_sleuth):
    any_sleuth.write("my project/hélper.py", "import numpy as np\ndef show():\n    print('inner', np.empty(1))\n")
    any_sleuth.write("my project/main.py", """
        import os, pickle, sys
        import hélper
        class Local:
            pass
        facts = [__name__, __file__, sys.argv, os.getcwd(), sys.path[0], __doc__,
                 type(pickle.loads(pickle.dumps(Local()))).__module__]
        hélper.show()
        sys.exit(repr(facts))
    """)
    arguments = ["--flag", "two words", "", "--"]
    plain = subprocess.run([any_sleuth.python, "-B", "my project/main.py", *arguments], cwd=any_sleuth.folder,
                           capture_output=True, text=True)
    result = any_sleuth.run("my project/main.py", "--", *arguments)
    assert "'__main__'" in plain.stderr
    assert result.json["runs"][0]["outcome"]["message"] == plain.stderr.strip()
    assert result.capture("inner")["file"].endswith("hélper.py")
    assert result.elements("inner") == {"uninitialized": [0]}


def test_a_sibling_hides_a_module_that_the_agent_uses(sleuth):
    sleuth.write("json.py", "ANSWER = 42\n")
    assert sleuth.script("import json\nprint(json.ANSWER)\n").verdict == "stable"


def test_nothing_is_preimported_after_the_script_prepares_the_ground(sleuth):
    result = sleuth.script("""
        import os, sys
        assert "numpy" not in sys.modules
        os.environ["NUMPY_MADVISE_HUGEPAGE"] = "0"
        import numpy as np
        print("out", np.empty(2), np.random.rand(1))
    """)
    assert result.json["environment"]["python"]["preimported"] == []
    assert result.elements("out") == {"uninitialized": [0, 1]}
    assert result.elements("np.random.rand(1)") == {"rng": [0]}


def test_fresh_processes_take_over_when_a_preimport_changes_behaviour(sleuth):
    """A library that seeds is left to the runs, and then finds NumPy imported before it."""
    sleuth.write("installed/site-packages/looks_first.py",
                 "import random, sys\nrandom.seed(0)\nCAME_FIRST = 'numpy' not in sys.modules\n")
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "installed/site-packages")
    result = sleuth.script("""
        import looks_first
        import numpy as np
        print("out", np.empty(1) if looks_first.CAME_FIRST else np.ones(1))
    """, "--no-origin")
    assert {run["process"] for run in result.json["runs"]} == {"fresh"}
    assert result.elements("out") == {"uninitialized": [0]}


def test_the_users_files_are_never_replaced(sleuth):
    sleuth.write("checkpoint.npy", "precious")
    sleuth.write("train.log", "old\n")
    result = sleuth.script("""
        import numpy as np
        np.save("checkpoint.npy", np.empty(2))
        print("reloaded", np.load("checkpoint.npy"))
        with open("train.log", "a") as log:
            log.write("new\\n")
        assert open("train.log").read() == "old\\nnew\\n"
    """, "--repeat", "2")
    assert {run["outcome"]["kind"] for run in result.json["runs"]} == {"finished"}
    assert result.elements("reloaded") == {"uninitialized": [0, 1]}
    assert {path.name: path.read_text() for path in sleuth.folder.iterdir() if path.name != "repro.py"} == {
        "checkpoint.npy": "precious", "train.log": "old\n"}
    assert "checkpoint.npy" in result.notes


def test_data_loader_workers(any_sleuth):
    before = set(os.listdir("/dev/shm"))
    result = any_sleuth.script("""
        import torch
        class Rows(torch.utils.data.Dataset):
            def __len__(self):
                return 2
            def __getitem__(self, index):
                row = torch.empty(2)
                row[:index + 1] = 1
                return row
        print("rows", torch.cat(list(torch.utils.data.DataLoader(Rows(), num_workers=2))))
    """)
    assert result.elements("rows") == {"uninitialized": [1]}, result
    ours = {name for name in set(os.listdir("/dev/shm")) - before if name.startswith("__KMP")}
    assert [name for name in ours if not os.path.exists("/proc/" + name.split("_")[-2])] == []


def test_a_spawned_worker_is_poisoned_and_can_import_the_probe(sleuth):
    result = sleuth.script("""
        import multiprocessing
        import numpy as np
        from tensorsleuth import probe
        def work():
            return np.empty(200)
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                probe("returned", pool.apply(work)[:2])
    """, "--no-origin")
    assert result.elements("returned") == {"uninitialized": [0, 1]}, result


def test_torchscript_still_compiles_a_function_that_prints(sleuth):
    result = sleuth.script("""
        import torch
        def double(x):
            print(f"in {x}")
            return x * 2
        print("out", torch.jit.script(double)(torch.ones(2)))
    """)
    assert result.verdict == "stable", result


@pytest.mark.parametrize("saved", [
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("# any", "# coding: latin-1").encode("latin-1"),
], ids=["crlf", "cr", "bom", "latin-1"])
def test_a_script_as_editors_save_it(sleuth, saved):
    (sleuth.folder / "repro.py").write_bytes(saved("# any\nimport numpy as np\né = np.empty(1)\nprint('ü', 1, é+1)"))
    result = sleuth.run("repro.py")
    assert (result.capture("é+1")["line"], result.elements("é+1")) == (4, {"uninitialized": [0]})


@pytest.mark.parametrize("sees_numpy", [True, False])
def test_the_active_environment_is_taken_if_it_has_the_imports(sleuth, sees_numpy):
    active = sleuth.folder / "active"
    flags = ["--system-site-packages"] if sees_numpy else []
    subprocess.run([sleuth.python, "-m", "venv", "--without-pip", *flags, active], check=True)
    sleuth.environment["VIRTUAL_ENV"] = str(active)
    sleuth.environment.pop("CONDA_PREFIX", None)
    result = sleuth.script("def main():\n    import numpy as np\n    print(np.ones(1))\nmain()\n", python=None)
    expected = f"{active}/bin/python (the active" if sees_numpy else "/usr/bin/python3 (the system's, since"
    assert expected in result.stdout


def test_a_failure_that_the_file_view_may_have_caused_says_so(sleuth):
    result = sleuth.script("""
        import ctypes, os
        os.mkdir("new")
        assert ctypes.CDLL("libc.so.6").chdir(b"new") == 0, "No such file or directory"
    """)
    assert result.verdict == "inconclusive" and "tensorsleuth may be why" in result.reason, result
    assert "may be why" not in sleuth.script("open('missing')").reason


def test_numpy_under_the_debug_allocator(any_sleuth):
    any_sleuth.environment["PYTHONDEVMODE"] = "1"
    source = """
        import numpy as np
        import early
        early.values.resize(300, refcheck=False)
        del early.values
        print("out", np.empty(2))
    """
    # It makes its array before NumPy's allocator is replaced.
    any_sleuth.write("installed/site-packages/early.py", "import numpy\nvalues = numpy.ones(200)\n")
    any_sleuth.write("installed/site-packages/sitecustomize.py", "import early\n")
    any_sleuth.environment["PYTHONPATH"] = str(any_sleuth.folder / "installed/site-packages")
    result = any_sleuth.script(source, "--no-origin")
    assert result.elements("out") == {"uninitialized": [0, 1]}, result

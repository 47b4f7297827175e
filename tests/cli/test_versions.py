"""One scenario on several interpreters."""
import ctypes
import os
import signal
import subprocess
import time

import pytest

from conftest import BINARY, OTHER_PYTHONS, torch_version

# Its fault depends on the interpreter, as a library's does.
BY_INTERPRETER = """
    import os
    import numpy as np
    release = os.environ["RELEASE"]
    out = np.empty(2) if release < "3" else np.zeros(2)
    print(out, 1 / (int(release) - 4))
"""

# Stands in for micromamba. Its "torch" is an empty module.
INSTALLER = """
    #!/bin/sh
    echo "$@" >> "$LOG"
    case "$*" in *=9.9.*) echo "nothing provides pytorch 9.9" >&2; exit 1;; esac
    case "$*" in *--dry-run*)
        echo '{"actions": {"FETCH": [{"size": 2e8}, {"size": 1e8}], "LINK": [{"name": "pytorch", "version": "2.1.2"}]}}'
        exit;;
    esac
    mkdir "$4" "$4/bin" || exit
    printf '#!/bin/sh\\n[ "$1" = -I ] || exec %s "$@"\\n' "$PYTHON" > "$4/bin/python"
    chmod +x "$4/bin/python"
    [ -z "$LIBRARY" ] || { mkdir -p "$4/$LIBRARY" && ln libtorch_cpu.so "$4/$LIBRARY"; }
    [ -z "$HANG" ] || { touch "$HANG"; sleep 600; }
"""


def release(sleuth, number):
    path = sleuth.write(f"python{number}", f'#!/bin/sh\nRELEASE={number} exec {sleuth.python} "$@"\n')
    path.chmod(0o755)
    return ["--python", f"./python{number}"]


def test_the_table_says_where_the_behaviour_changes(sleuth):
    sleuth.write("sound.py", "print(1)")
    pythons = [word for number in (1, 2, 4, 5) for word in release(sleuth, number)]
    result = sleuth.script(BY_INTERPRETER, "sound.py", *pythons, "--python", "./none", "--no-origin", python=None)
    faulty, sound = result.json["versions"]["rows"]
    assert [cell["state"] for cell in faulty["cells"]] == ["affected", "affected", "cannot-run", "clean", "cannot-run"]
    assert (faulty["changes"], sound["changes"], result.status) == ([[1, 3]], [], 2)
    assert "ZeroDivisionError" in result.json["cases"][faulty["cells"][2]["case"]]["reason"]
    assert faulty["summary"] in result.stdout and "from affected (uninitialized) to clean" in result.reason


def test_one_interpreter_gives_one_plain_case(sleuth):
    assert not {"versions", "cases"} & set(sleuth.script("print(1)").json)


def test_a_program_has_no_interpreters_to_compare(sleuth):
    result = sleuth.run("/bin/true", "--python", sleuth.python)
    assert result.status == 2 and "no Python script" in result.stderr


@pytest.mark.slow
def test_lstsq_was_mended_after_2_6(sleuth):
    if len(OTHER_PYTHONS) < 2:
        pytest.skip("needs other torch versions")
    pythons = sorted(OTHER_PYTHONS, key=torch_version)
    newest_first = [f"--python={path}" for path in reversed(pythons)]
    result = sleuth.run("lstsq-zero-column", "--no-origin", *newest_first, python=None)
    for python, cell in zip(pythons, result.json["versions"]["rows"][0]["cells"]):
        version = torch_version(python)
        if not (2, 6) < version < (2, 14):
            assert cell["state"] == ("cannot-run" if version < (1, 9) else "affected" if version <= (2, 6) else "clean")


@pytest.fixture
def installing(sleuth):
    sleuth.write("bin/micromamba", INSTALLER).chmod(0o755)
    sleuth.write("repro.py", "print(1)")
    sleuth.log = sleuth.folder / "log"
    sleuth.environment.update(PATH=f"{sleuth.folder}/bin:/usr/bin:/bin", XDG_CACHE_HOME=str(sleuth.folder / "cache"),
                              LOG=str(sleuth.log), PYTHON=sleuth.python)
    return sleuth


def test_an_environment_is_announced_made_once_and_kept(installing):
    first = installing.run("repro.py", "--torch", "2.1", python=None)
    assert first.status == 0 and "torch 2.1.2" in first.stderr and "2 packages from conda-forge, 300 MB" in first.stderr
    calls = installing.log.read_text()
    assert calls.count("--override-channels --channel conda-forge") == 2 and "numpy<2" in calls
    second = installing.run("repro.py", "--torch", "2.1", "-q", python=None)
    assert (second.status, second.stderr, installing.log.read_text()) == (0, "", calls)


def stack_flags(library):
    segments = subprocess.check_output(["readelf", "-lW", library], text=True)
    return next(line.split()[6] for line in segments.splitlines() if "GNU_STACK" in line)


@pytest.mark.parametrize("folder", ["lib", "lib/python3.9/site-packages/torch/lib"])
def test_libtorch_loses_its_executable_stack_and_the_package_cache_is_untouched(installing, folder):
    cached = installing.folder / "libtorch_cpu.so"
    subprocess.run(["g++", "-shared", "-z", "execstack", "-o", cached, installing.write("one.cpp", "int one = 1;")],
                   check=True)
    installing.environment["LIBRARY"] = folder
    installed = installing.folder / "cache/tensorsleuth/torch/2.1" / folder / cached.name
    for _ in ("newly installed", "as the release left it"):
        assert installing.run("repro.py", "--torch", "2.1", python=None).status == 0
        assert (stack_flags(installed), stack_flags(cached)) == ("RW", "RWE")
        assert ctypes.c_int.in_dll(ctypes.CDLL(str(installed)), "one").value == 1
        assert list(installed.parent.iterdir()) == [installed]
        installed.unlink()
        os.link(cached, installed)


def test_a_refused_executable_stack_comes_with_what_to_do(sleuth):
    refusal = "libtorch_cpu.so: cannot enable executable stack as shared object requires: Invalid argument"
    sleuth.write("site/torch/__init__.py", f"raise ImportError({refusal!r})")
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site")
    result = sleuth.script("import torch")
    assert result.status == 2 and "glibc.rtld.execstack=2" in result.reason and refusal in result.json["details"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_install_is_made_anew(installing, ending):
    hanging = installing.folder / "hanging"
    process = subprocess.Popen([BINARY, "run", "repro.py", "--torch", "2.1"], cwd=installing.folder,
                               env={**installing.environment, "HANG": str(hanging)})
    while not hanging.exists() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(ending)
    assert process.wait(60) != 0
    while installing.processes():
        time.sleep(0.05)
    again = installing.run("repro.py", "--torch", "2.1", python=None)
    assert again.status == 0 and "Installing torch" in again.stderr, again


@pytest.mark.parametrize("version, complaint", [
    ("9.9", "nothing provides pytorch 9.9"), ("../..", "is no version of torch"), ("2", "is no version of torch")])
def test_a_version_that_cannot_be_had_is_an_error(installing, version, complaint):
    result = installing.run("repro.py", "--torch", version, python=None)
    assert (result.status, result.stdout) == (2, "") and complaint in result.stderr


def test_without_an_installer_it_says_what_is_needed(installing):
    installing.environment.update(PATH=str(installing.folder), MAMBA_EXE="", CONDA_EXE="")
    assert "needs micromamba or conda" in installing.run("repro.py", "--torch", "2.6", python=None).stderr

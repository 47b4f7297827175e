"""Each failure gets a message that names its cause, leaves nothing behind, and does not look clean."""
import pytest


def assert_inconclusive(result, *words):
    assert (result.verdict, result.status) == ("inconclusive", 2), result
    for word in words:
        assert word in result.reason and word in result.stdout, result


@pytest.mark.parametrize("source, words", [
    ("print(1)\nif True print(2)\n", ["syntax error", "line 2"]),
    ("import no_such_module\n", ["no_such_module", "--python"]),
    ("print(1)\nraise KeyError('gone')\n", ["KeyError", "repro.py:2", "gone"]),
    ("import sys\nprint(1)\nsys.exit(3)\n", ["status 3"]),
    ("import os\nprint(1)\nos._exit(4)\n", ["status 4"]),
    ("import ctypes\nprint(1)\nctypes.string_at(8)\n", ["SIGSEGV"]),
    ("print(input())\n", ["standard input"]),
    ("import sys\nprint(len(sys.stdin.read()))\n", ["standard input"]),
    ("while True:\n    print('x' * 10000)\n", ["printed more than"]),
    ("import os\nwhile True:\n    os.write(2, b'\\n' * 1000)\n", ["printed more than"]),
    ("import threading\nthreading.Thread(target=lambda: 1 / 0).start()\n", ["ZeroDivisionError"]),
    ("x = 1\n", ["Nothing was captured or printed"]),
    ("", ["Nothing was captured or printed"]),
    ("print(1)\0\n", ["null bytes"]),
])
def test_a_script_that_fails(sleuth, source, words):
    assert_inconclusive(sleuth.script(source), *words)


def test_a_syntax_error_is_shown_as_python_shows_it(sleuth):
    assert 'repro.py", line 2\n    if True print(2)\n' in sleuth.script("print(1)\nif True print(2)\n").stdout


def test_a_script_that_hangs_with_children_that_escape_its_group(sleuth):
    result = sleuth.script("""
        import subprocess, time
        subprocess.Popen(["sleep", "600"], start_new_session=True)
        time.sleep(600)
    """, "--timeout", "1")
    assert_inconclusive(result, "still running after 1 s", "--timeout")


def test_a_failing_script_does_not_pass_for_being_unseeded(sleuth):
    assert_inconclusive(sleuth.script("import random\nprint(random.random())\nassert False\n"), "AssertionError")


def test_exit_with_status_zero_is_a_normal_end(sleuth):
    result = sleuth.script("import sys\nimport numpy as np\nkept = np.ones(1)\nsys.exit(0)\n")
    assert (result.verdict, result.status, result.names) == ("stable", 0, ["kept"])


def test_a_library_that_fails_to_import(sleuth):
    sleuth.write("site-packages/torch/__init__.py", "raise ImportError('libcudnn.so is missing')\n")
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site-packages")
    sleuth.write("repro.py", "import torch\n")
    assert_inconclusive(sleuth.run("repro.py"), "importing torch", "libcudnn.so is missing")


def test_a_scenario_that_is_no_file(sleuth):
    assert_inconclusive(sleuth.run("absent.py"), "no file `absent.py`")
    assert_inconclusive(sleuth.run("."), "is a folder")


@pytest.mark.parametrize("python, words", [
    ("/no/such/python", "no interpreter"), ("/bin/true", "not a Python"), ("/bin/false", "not a Python"),
    ("/bin/cat", "not a Python"), ("./repro.py", "no executable")])
def test_an_interpreter_that_is_none(sleuth, python, words):
    assert_inconclusive(sleuth.script("print(1)\n", python=python), python, words)


@pytest.mark.parametrize("options, words", [
    (["--fail-on", "typo"], "not typo"), (["--timeout", "0"], "--timeout"), (["--epochs", "3"], "after --"),
    (["--json", "absent/out.json"], "absent/out.json"), (["--json", "repro.py"], "the script itself")])
def test_usage_errors(sleuth, options, words):
    script = sleuth.write("repro.py", "print(1)\n")
    result = sleuth.command("run", "repro.py", *options)
    assert result.status == 2 and words in result.stderr, result
    assert script.read_text() == "print(1)\n"

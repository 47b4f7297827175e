"""The package: `run`, `load`, `%%sleuth`, `python -m tensorsleuth` and `probe`."""
import html
import re
import shutil
import subprocess
import textwrap

import pytest

from conftest import BINARY, ROOT, has_module

GARBAGE = """
    import sys
    import numpy as np
    out = np.empty((2, 3))
    out[:, :int(sys.argv[1])] = 1
    print("<b>out</b>:", out)
"""


def python(sleuth, *words, **variables):
    environment = {**sleuth.environment, "PYTHONPATH": str(ROOT / "python"), "PYTHONDONTWRITEBYTECODE": "1",
                   "TENSORSLEUTH_BINARY": str(BINARY), "IPYTHONDIR": str(sleuth.folder), **variables}
    done = subprocess.run([sleuth.python, *words], cwd=sleuth.folder, env=environment, capture_output=True, text=True)
    assert sleuth.leftovers() == []
    return done


def output_of(sleuth, source, **variables):
    done = python(sleuth, "-c", textwrap.dedent(source), **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_run_gives_masks_and_lines_and_load_gives_them_again(sleuth):
    sleuth.write("repro.py", GARBAGE)
    page = output_of(sleuth, """
        import os, tensorsleuth
        result = tensorsleuth.run("repro.py", [2])
        finding = result.findings[0]
        assert (result.verdict, finding.cause, finding.count) == ("diverges", "uninitialized", 2), result
        assert (finding.mask.dtype, finding.mask.tolist()) == (bool, [[False, False, True]] * 2)
        assert (result.captures[finding.name].mask == finding.mask).all()
        assert (os.path.basename(finding.culprit.file), finding.culprit.line) == ("repro.py", 3)
        assert [(other.where, other.mask) for other in result.findings[1:]] == [("text", None)]
        assert ". . U" in str(result)
        result.save("kept.sleuth")
        opened = tensorsleuth.load("kept.sleuth")
        os.remove("kept.sleuth")
        assert opened.findings == result.findings
        print(opened._repr_html_())
    """)
    outside, framed = re.fullmatch(r'(?s)(.*)srcdoc="([^"<>]*)"></iframe></div>\n', page).groups()
    assert 'sandbox=""' in outside
    assert 'class="map' in html.unescape(framed) and "<b>out</b>" not in html.unescape(framed)


def test_a_case_of_release_0_1_0_loads(sleuth):
    cases = sorted((ROOT / "tests/formats/kept/0.1.0").glob("*.sleuth"))
    verdicts = output_of(sleuth, f"""
        import tensorsleuth
        for path in {list(map(str, cases))}:
            result = tensorsleuth.load(path)
            assert all(finding.mask.sum() == finding.count for finding in result.findings if finding.count)
            print(result.verdict)
    """).split()
    assert len(verdicts) == len(cases) and "diverges" in verdicts


@pytest.mark.parametrize("call, words", [
    ("run('absent.py')", "absent.py"),
    ("run('broken.py')", "syntax error at line 1"),
    ("run('broken.py', python='/absent')", "no interpreter `/absent`"),
    ("run('broken.py', options=['--seeds', 'many'])", "--seeds"),
    ("run('broken.py', '--size 8')", "takes a list of words"),
    ("load('broken.py')", "broken.py"),
])
def test_a_call_that_cannot_be_made_names_the_cause(sleuth, call, words):
    sleuth.write("broken.py", "def (")
    assert words in output_of(sleuth, f"""
        import tensorsleuth
        try:
            tensorsleuth.{call}
        except (tensorsleuth.Error, TypeError) as error:
            print(error)
    """)


def test_a_script_that_fails_is_inconclusive(sleuth):
    sleuth.write("repro.py", "import absent_library")
    shown = output_of(sleuth, "import tensorsleuth; print(repr(tensorsleuth.run('repro.py')))")
    assert "inconclusive" in shown and "absent_library" in shown


def test_without_numpy_only_masks_are_refused(sleuth):
    case = sleuth.script(GARBAGE, "--save", "case.sleuth", "--no-origin", "--", "2")
    assert case.verdict == "diverges"
    done = python(sleuth, "-S", "-c", "import tensorsleuth; finding = tensorsleuth.load('case.sleuth').findings[0]; "
                                      "print(finding.elements); finding.mask")
    assert done.stdout == "((2, 3), (5, 6))\n" and "pip install numpy" in done.stderr


def test_a_cell_runs_as_a_script_of_its_own(sleuth):
    if not has_module(sleuth.python, "IPython"):
        pytest.skip("needs IPython")
    sleuth.write("sibling.py", "SIZE = 3")
    output_of(sleuth, r"""
        from IPython import InteractiveShell
        shell = InteractiveShell.instance()
        shell.run_cell("import tensorsleuth")
        cell = "%%sleuth --timeout 60\nimport numpy, sibling\nout = numpy.empty(sibling.SIZE)\nprint(out)"
        result = shell.run_cell(cell).result
        assert (result.findings[0].count, result.findings[0].culprit.line) == (3, 3), result
        assert "out" not in shell.user_ns
        assert "<iframe" in shell.display_formatter.format(result)[0]["text/html"]
        assert "syntax error at line 2" in str(shell.run_cell("%%sleuth\ndef (").error_in_exec)
    """)


def test_the_module_is_the_command(sleuth):
    assert python(sleuth, "-m", "tensorsleuth", "--version").stdout == sleuth.command("--version").stdout
    assert python(sleuth, "-m", "tensorsleuth", "run", "absent.py").returncode == 2


def test_the_program_is_looked_for_on_the_path_but_pip_s_script_is_not_it(sleuth):
    script = sleuth.write("scripts/tensorsleuth", "#!/bin/sh\nexit 9\n")
    script.chmod(0o755)
    lacking = python(sleuth, "-m", "tensorsleuth", "--version", TENSORSLEUTH_BINARY="", PATH=str(script.parent))
    assert lacking.returncode == 2 and "nor on PATH" in lacking.stderr
    assert python(sleuth, "-m", "tensorsleuth", "--version", TENSORSLEUTH_BINARY="",
                  PATH=f"{script.parent}:{BINARY.parent}").returncode == 0


@pytest.mark.parametrize("is_copied", [False, True])
def test_probe_works_outside_a_run_and_inside_one(sleuth, is_copied):
    if is_copied:
        shutil.copy(ROOT / "core/guest/python/tensorsleuth.py", sleuth.folder)
    sleuth.write("repro.py", "from tensorsleuth import probe\nprint(probe('sum', 1.0, expected=2.0, atol=0.5))")
    assert python(sleuth, "repro.py").stdout == "1.0\n"
    sleuth.environment["PYTHONPATH"] = str(ROOT / "python")
    assert sleuth.run("repro.py").elements("sum") == {"wrong": [0]}


def test_the_copied_file_says_that_it_hides_the_package(sleuth):
    shutil.copy(ROOT / "core/guest/python/tensorsleuth.py", sleuth.folder)
    for words in (["-m", "tensorsleuth", "list"], ["-c", "import tensorsleuth; tensorsleuth.run('a.py')"]):
        done = python(sleuth, *words)
        assert done.returncode != 0 and "holds only `probe`" in done.stderr

"""What a person reads."""
import os
import pty
import subprocess

from conftest import BINARY

CORNER = """
    import numpy as np
    grid = np.empty((2, 3))
    grid.flat[:5] = 1
    print("grid:", grid)
"""


def test_the_report_leads_with_one_sentence_and_then_maps_the_elements(sleuth):
    result = sleuth.script(CORNER, "--no-origin")
    assert result.stdout.splitlines()[:5] == [
        "diverges: In `grid` (repro.py:4), 1 of 6 elements depends on memory that was never written.",
        "",
        "grid  float64 2x3, printed at repro.py:4",
        "    . . .",
        "    . . U"]
    assert "so far:" in result.stderr and "\x1b" not in result.stdout + result.stderr


def test_colour_on_a_terminal(sleuth):
    sleuth.write("repro.py", CORNER)
    reader, terminal = pty.openpty()
    subprocess.run([BINARY, "run", "repro.py", "-q", "--python", sleuth.python], cwd=sleuth.folder, stdout=terminal,
                   env={**sleuth.environment, "TERM": "xterm", "NO_COLOR": ""})
    assert os.read(reader, 100).startswith(b"\x1b[1;31mdiverges:")


def test_a_scripts_text_cannot_drive_the_terminal_or_break_the_json(sleuth):
    result = sleuth.script(r"""
        import os
        import numpy as np
        print("\x1b[2Jname", np.empty(1))
        os.write(2, b"\xff\x1b]0;title\x07\n")
        raise ValueError("\x1b[31m\udc80")
    """)
    assert result.names == ["\x1b[2Jname"]
    assert "\x1b" not in result.stdout + result.stderr and r"\x1b[2Jname" in result.stdout


def test_every_compiler_error_is_shown(sleuth):
    sleuth.write("repro.cpp", "int main() {\n    first_unknown();\n    second_unknown();\n}\n")
    result = sleuth.run("repro.cpp", python=None)
    assert result.status == 2 and "second_unknown" in result.stdout and "second_unknown" in result.json["details"]


def test_list_names_the_built_in_scenarios(sleuth):
    names = [line.split()[0] for line in sleuth.command("list").stdout.splitlines()]
    assert {"as-strided-scatter-grad", "lstsq-zero-column"} <= set(names)


def test_doctor_checks_an_interpreter_and_says_what_to_install(sleuth):
    sleuth.needs_torch()
    healthy = sleuth.command("doctor", "--python", sleuth.python)
    assert healthy.status == 0 and ", torch " in healthy.stdout and "CPU features" in healthy.stdout, healthy

    subprocess.run([sleuth.python, "-m", "venv", "--without-pip", sleuth.folder / "bare"], check=True)
    sleuth.environment["PATH"] = str(sleuth.folder)
    bare = sleuth.command("doctor", "--python", "bare")
    assert bare.status == 2 and "apt install python3-torch" in bare.stdout and "apt install valgrind" in bare.stdout

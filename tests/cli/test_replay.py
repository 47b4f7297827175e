"""Running a saved case again, and showing its fault without the tool."""
import json
import os
import re
import subprocess

import pytest

from test_native_compile import run_source

FAULTY = """
    import sys
    import numpy as np
    import helper
    out = np.empty(int(sys.argv[1]))
    out[:2] = helper.VALUE
    print("out:", out)
"""


def blocks_of(markdown):
    return [(language, text) for _, language, text in re.findall(r"(?ms)^(```+)(\w*)\n(.*?)^\1$", markdown)]


def follow(sleuth, folder):
    """Does what out.md tells a maintainer to. Returns each command's output beside the line that was promised."""
    markdown = (sleuth.folder / "out.md").read_text()
    for name, text in re.findall(r"(?ms)`([\w.]+\.py)`:\n\n```python\n(.*?)^```$", markdown):
        (folder / name).write_text(text)
    (folder / "python").symlink_to(sleuth.python)
    lines = next(text for language, text in blocks_of(markdown) if language == "sh" and "\n# " in text).splitlines()
    environment = {**os.environ, "PATH": f"{folder}:/usr/bin:/bin"}
    return [(subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True).stdout,
             comment[2:]) for command, comment in zip(lines[::2], lines[1::2])]


def test_a_given_option_wins_over_a_saved_one_even_at_its_default(sleuth):
    sleuth.script("import random\nprint(random.random())", "--seed", "7", "--timeout", "50", "--save", "case.sleuth")
    assert sleuth.run("case.sleuth").json["runs"][0]["conditions"]["rng"] == 7
    again = sleuth.run("case.sleuth", "--seed", "0")
    assert again.json["runs"][0]["conditions"]["rng"] == 0
    assert again.json["options"] == ["--timeout", "50", "--seeds", "1"]


def test_a_case_runs_again_from_its_kept_source_options_and_answers(sleuth):
    numpy = pytest.importorskip("numpy")
    numpy.save(sleuth.folder / "right.npy", [1.0, 2.0, 0.0])
    sleuth.write("helper.py", "VALUE = 1")
    first = sleuth.script(FAULTY, "--save", "case.sleuth", "--no-origin", "--expected", "right.npy", "--", "3")
    assert first.elements("out") == {"uninitialized": [2], "wrong": [1]}
    (sleuth.folder / "right.npy").unlink()
    edited = sleuth.write("repro.py", "print('edited')")
    again = sleuth.run("case.sleuth", python=None)
    assert again.elements("out") == first.elements("out") and again.json["options"] == first.json["options"], again
    assert "The source that the case kept was run" in again.notes and edited.read_text() == "print('edited')"
    assert sleuth.run("case.sleuth", "--", "4").capture("out")["shape"] == [4]


def test_report_runs_code_only_when_asked_and_spares_the_users_files(sleuth):
    precious = sleuth.write("precious.txt", "mine")
    sleuth.script(f"""
        import numpy as np
        out = np.empty(500)
        print(out[0])
        open({str(precious)!r}, "w").write(str(out[0]))
    """, "--save", "case.sleuth", "--no-origin")
    sleuth.command("report", "case.sleuth", "-o", "out.md")
    assert "MALLOC_PERTURB_" not in (sleuth.folder / "out.md").read_text()
    sleuth.command("report", "case.sleuth", "-o", "out.md", "--confirm")
    assert "MALLOC_PERTURB_=165 python repro.py" in (sleuth.folder / "out.md").read_text()
    assert precious.read_text() == "mine"


@pytest.mark.parametrize("source", [
    pytest.param("out = np.empty(3000)\nout[:1500] = out[1501:] = 0\nprint('out:', out)", id="hidden by the ellipsis"),
    pytest.param("print(np.empty(2, 'uint8'))", id="in NumPy's cache"),
    pytest.param("from tensorsleuth import probe\nprobe('a \"b\"', np.empty(300) + np.random.rand(300))", id="probed"),
    pytest.param("print(np.array([hash('a') % 1000]))", id="hash seed")])
def test_the_offered_way_works_for_a_maintainer(sleuth, tmp_path, source):
    sleuth.script("import numpy as np\n" + source + "\n", "--no-origin", "-o", "out.md")
    (first, first_promise), (second, second_promise) = follow(sleuth, tmp_path)
    assert first_promise in first and second_promise in second and first_promise != second_promise


def test_a_wrong_answer_is_shown_by_one_command(sleuth, tmp_path):
    source = "import numpy as np\nfrom tensorsleuth import probe\nprobe('out', np.float32([1, 0.1]), expected=[1, 2])\n"
    sleuth.script(source, "-o", "out.md")
    assert follow(sleuth, tmp_path) == [("out[1] = 0.10000000149011612\n", "out[1] = 0.10000000149011612")]


def test_a_notebook_is_reported_by_its_cells_and_runs_again_in_place(sleuth):
    cell = {"cell_type": "code", "source": "import numpy as np\nprint(np.empty(1))", "outputs": [{"text": "SECRET"}]}
    sleuth.write("book.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}))
    sleuth.run("book.ipynb", "--no-origin", "-o", "out.md", "-o", "out.html", "--save", "case.sleuth")
    for text in ((sleuth.folder / name).read_text() for name in ("out.md", "out.html")):
        assert "import numpy as np" in text and "SECRET" not in text
    again = sleuth.run("case.sleuth")
    assert again.status == 1 and "kept" not in again.notes, again


def test_a_way_that_does_not_work_alone_is_not_offered(sleuth):
    sleuth.write("helper.py", "VALUE = 1")
    result = sleuth.script(FAULTY, "--no-origin", "-o", "out.md", "--", "500")
    text = (sleuth.folder / "out.md").read_text()
    assert "MALLOC_PERTURB_" not in text and "could be confirmed" in text
    assert "No module named 'helper'" in result.stderr


def test_a_cpp_program_gets_a_way_too(sleuth):
    run_source(sleuth, """
        #include <cstdio>
        int main() { std::printf("%d\\n", (new int[9])[8]); }
    """, "--no-origin", "-o", "out.md")
    assert re.search(r"MALLOC_PERTURB_=165 \./\w+\n# 1515870810\n", (sleuth.folder / "out.md").read_text())

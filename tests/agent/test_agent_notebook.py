"""From a notebook's cells to Python."""
import json

import pytest

from _tensorsleuth.scenarios import magics, notebook


@pytest.fixture
def cells_of(tmp_path):
    def read(*sources, **metadata):
        cells = [{"cell_type": "markdown", "source": ""}, *({"cell_type": "code", "source": each} for each in sources)]
        (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells, "metadata": metadata}))
        return notebook.read_cells(str(tmp_path / "a.ipynb"))

    return read


@pytest.mark.parametrize("source, python, skipped", [
    ("%time x = 1", "x = 1", []),
    ("x = %time f()", "x = f()", []),
    ("x = (7\n%time)", "x = (7\n%time)", []),
    ("if a:\n  !ls \\\n -l\nb", "if a:\n  pass\n\nb", [(2, "!ls \\\n -l")]),
    ("pip install x", "pass", [(1, "%pip install x")]),
    ("# Once\npip install -q a \\\n b\nimport a", "# Once\npass\n\nimport a", [(2, "%pip install -q a \\\n b")]),
    ("cd /data", "__notebook__.enter('/data')", []),
    ("time = 3", "time = 3", []),
    ("%env A=b", "__notebook__.set_variable('A', 'b')", []),
    ("%%bash\nmake", "", [(1, "%%bash\nmake")]),
    ("  a = 1\n  b = 2", "a = 1\nb = 2", []),
])
def test_a_cell_keeps_its_lines_and_names_what_it_skips(cells_of, source, python, skipped):
    [cell] = cells_of(source)
    assert (cell.source, cell.skipped) == (python, skipped)
    assert cell.file.endswith("a.ipynb#cell2")


@pytest.mark.parametrize("source, shown", [("1\n2", [2]), ("2;", []), ("%timeit x = 1\n'x' in dir()", [False])])
def test_the_last_expression_is_displayed(cells_of, source, shown):
    seen = []
    scope = {notebook.KERNEL_NAME: type("Kernel", (), {"display": seen.append})}
    exec(compile(notebook.parse(cells_of(source)[0]), "cell", "exec"), scope)
    assert seen == shown


def test_a_variable_is_not_taken_for_a_magic(cells_of):
    assert [cell.source for cell in cells_of("ls", "ls = 3", "ls -1")] == ["pass", "ls = 3", "ls -1"]


def test_another_language_is_refused(cells_of):
    with pytest.raises(notebook.BadNotebook, match="for R, not Python"):
        cells_of("1", kernelspec={"language": "R"})


@pytest.mark.parametrize("text, harmless", [
    ("%matplotlib inline", True), ("!pip install 'a>1' torch>=2 > /dev/null", True), ("%%bash\ncd a && ls", True),
    ("!python train.py", False), ("!echo 1 > config", False), ("!ls $(make)", False), ("%store -r", False)])
def test_only_what_installs_or_looks_is_harmless(text, harmless):
    assert magics.is_harmless(text) == harmless

"""A notebook's code cells run as "Run all" runs them, and lines are named by cell."""
import json

import pytest


def notebook(*sources, language="python"):
    """A source that begins with `# ` is a Markdown cell."""
    cells = [{"cell_type": "markdown" if source.startswith("# ") else "code", "metadata": {},
              "source": source.splitlines(keepends=True)} for source in sources]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4}, indent=1)


def run(sleuth, text, *options):
    sleuth.write("my work/étude.ipynb", text)
    return sleuth.run("my work/étude.ipynb", *options)


@pytest.mark.sanitized
def test_the_culprit_and_the_last_expression_are_named_by_cell_and_line(sleuth):
    result = run(sleuth, notebook("# A title", "%matplotlib inline\nimport numpy as np",
                                  "%%time\ndef make():\n    return np.empty(2)", "np.empty(3);", "x = make()\nx + 1"))
    assert result.elements("x + 1") == {"uninitialized": [0, 1]}, result
    assert "np.empty(3)" not in result.names
    assert "printed at étude.ipynb#cell5:2" in result.stdout
    assert "étude.ipynb#cell3:3  return np.empty(2)" in result.stdout
    assert result.json["environment"]["python"]["preimported"] == ["numpy"]


def test_magics(sleuth):
    sleuth.write("my work/data/setup_values.py", "seven = 7\n")
    result = run(sleuth, notebook(
        "!pip install \\\n    nothing\nimport os\nos.path?",
        "%%bash\npip install 'torch>=2' >/dev/null && ls | head",
        "%%writefile written.py\nFOUR = 4",
        "%env COLOUR=deep red\nimport written\n%cd data\n%run setup_values.py",
        "if True:\n    %time timed = 5\nalso = %time timed + 1",
        "rest = (seven\n% written.FOUR)\ntext = '''\n!kept\n'''",
        "assert (os.environ['COLOUR'], rest, text, also) == ('deep red', 3, '\\n!kept\\n', 6)\ndisplay(rest)"))
    assert result.verdict == "stable", result
    assert "`%%bash` (étude.ipynb#cell2:1)" in result.notes


def test_only_what_is_known_to_be_harmless_may_be_skipped(sleuth):
    work = ["%%memit\nb = 1", "r = %timeit -o 1", "!accelerate launch train.py", "!./train.sh", "!ls; ./train.sh",
            "!pip list \\\n && ./train.sh", "!echo $(./train.sh)", "!echo 1 > seed",
            "%%bash\nls\nmake", "%run other.ipynb"]
    result = run(sleuth, notebook(*work, "!nvidia-smi", "%load_ext autoreload", "1"))
    untested = [number for number in range(1, 13) if f"#cell{number}:1) is not run" in result.notes]
    assert (result.verdict, untested) == ("inconclusive", list(range(1, 11))), result


def test_timeit_keeps_its_variables_and_a_cell_may_be_indented(sleuth):
    result = run(sleuth, notebook("  a = 1\n  if a:\n      %timeit -n1 a = 2; b = a\n  a",
                                  "%%timeit c = 3\na = c\nprint([a for _ in 'x'])", "assert a == 1"))
    assert result.verdict == "stable", result


@pytest.mark.parametrize("saved", [
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("\\n", "\\r\\n").replace("\n", "\r\n").encode(),
    lambda text: json.dumps({"cells": [{**cell, "source": "".join(cell["source"])}
                                       for cell in json.loads(text)["cells"]]}).encode(),
], ids=["bom", "crlf", "one line"])
def test_a_notebook_as_other_tools_save_it(sleuth, saved):
    (sleuth.folder / "n.IPYNB").write_bytes(saved(notebook("import numpy as np\nx = np.empty(1)\nx\n")))
    assert "n.IPYNB#cell1:2  x = np.empty(1)" in sleuth.run("n.IPYNB").stdout


@pytest.mark.parametrize("text, words", [
    ("", "not JSON"), (notebook("print(1)")[:40], "not JSON"), ('{"worksheets": []}', "format 4"), ("[]", "format 4"),
    (notebook("1", language="R"), "for R, not Python"),
    (notebook("1", "\nif 1 print(2)"), "étude.ipynb#cell2` has a syntax error at line 2"),
    (notebook("1", "1\n1 / 0"), "ZeroDivisionError at étude.ipynb#cell2:2"),
    (notebook("!python train.py", "1"), "`!python train.py` was not tested: such a magic or shell command"),
])
def test_a_notebook_that_cannot_be_judged(sleuth, text, words):
    result = run(sleuth, text)
    assert (result.verdict, result.status) == ("inconclusive", 2) and words in result.reason, result

"""Results that follow the order in which a folder is listed, beside twins that do not."""
import json

import pytest

NAMES = ["ant", "bee", "cat", "dog", "eel"]
LABELS = """
    import glob, os, pathlib
    import numpy as np
    count = len(os.listdir("data"))
    classes = %s
    print("labels", np.array([classes.index(name) for name in sorted(classes)] + [count]))
"""


@pytest.fixture
def folder(sleuth):
    (sleuth.folder / "data").mkdir()
    for index, name in enumerate(NAMES):
        (sleuth.folder / "data" / name).write_text(str(1 / (3 + index)))
    return sleuth


@pytest.mark.parametrize("listing", [
    'os.listdir("data")',
    '[entry.name for entry in os.scandir("data")]',
    'glob.glob("data/*")',
    'list(pathlib.Path("data").iterdir())',
    'next(os.walk("data"))[2]',
])
def test_the_line_that_lists_is_the_culprit(folder, listing):
    result = folder.script(LABELS % listing)
    assert (result.status, result.elements("labels")) == (1, {"listing-order": [0, 1, 2, 3, 4]}), result
    assert [group["culprit"]["line"] for group in result.json["groups"]] == [4]
    assert "look at repro.py:4" in result.reason


def test_a_sorted_listing_is_stable_and_was_tested(folder):
    result = folder.script(LABELS % 'sorted(os.listdir("data"))')
    assert (result.verdict, result.status) == ("stable", 0), result
    assert "listing-order" in result.json["tested"]


def test_a_script_that_lists_nothing_is_not_said_to_be_tested_for_it(sleuth):
    result = sleuth.script("import json\nimport numpy as np\nprint(np.ones(2))\n", "--fail-on", "listing-order")
    assert result.status == 0 and "listing-order" not in result.json["tested"], result


def test_lines_that_only_change_places_are_a_note(folder):
    result = folder.script("""
        import os
        import numpy as np
        for name in os.listdir("data"):
            print("reading", name)
        print(np.ones(2))
    """)
    assert result.verdict == "stable" and "order of the printed lines" in result.notes, result


def test_a_sum_over_files_in_another_order_is_rounding(folder):
    result = folder.script("""
        import glob
        import numpy as np
        total = np.zeros(64, np.float32)
        for path in glob.glob("data/*"):
            total += np.linspace(1, 2, 64, dtype=np.float32) * np.float32(open(path).read())
        print(total)
    """)
    assert result.status == 0, result
    assert [(group["cause"], group["rounding"]) for group in result.json["groups"]] == [("listing-order", True)]


def test_a_saved_case_keeps_the_order_of_each_run(folder):
    result = folder.script(LABELS % 'os.listdir("data")', "--save", "case.sleuth")
    folder.command("report", "case.sleuth", "-o", "again.json")
    again = json.loads((folder.folder / "again.json").read_text())
    assert again["groups"] == result.json["groups"]
    assert {run["conditions"]["listing-order"] for run in again["runs"]} == {"sorted", "reversed", "shuffled"}


def test_a_native_program_gets_its_line_too(folder):
    folder.write("repro.cpp", """
        #include <cstdio>
        #include <filesystem>
        int main() {
            const auto first = std::filesystem::directory_iterator("data")->path();
            std::printf("%s\\n", first.c_str());
        }
    """)
    result = folder.run("repro.cpp", python=None)
    assert [(group["cause"], group["culprit"]["line"]) for group in result.json["groups"]] == [("listing-order", 4)]

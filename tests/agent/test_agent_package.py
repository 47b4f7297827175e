"""What the package promises as a whole."""
import ast
import sys
from pathlib import Path

import pytest

import tensorsleuth

PACKAGE = Path(tensorsleuth.__file__).parent / "_tensorsleuth"
# Each folder may use those before it.
FOLDERS = ["process", "wire", "survey", "pins", "capture", "watches", "compiled", "timeline", "scenarios", "hosting",
           "hunt"]
# The fork server starts a hunter, and a notebook is read before it is run.
EXCEPTIONS = {("hosting", "hunt"), ("survey", "scenarios")}


def imports_in(folder):
    trees = (ast.parse(file.read_text(), feature_version=(3, 8)) for file in (PACKAGE / folder).glob("*.py"))
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]


def test_folders_depend_one_way():
    assert {each.parent.name for each in PACKAGE.glob("*/__init__.py")} == set(FOLDERS)
    uses = {(folder, (node.module or node.names[0].name).partition(".")[0])
            for folder in FOLDERS for node in imports_in(folder) if getattr(node, "level", 0) == 2}
    assert {(user, used) for user, used in uses if FOLDERS.index(used) > FOLDERS.index(user)} == EXCEPTIONS


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs the list of standard modules")
def test_a_run_imports_only_the_standard_library():
    names = {name.partition(".")[0] for folder in FOLDERS[:-1] for node in imports_in(folder)
             if not getattr(node, "level", 0)
             for name in ([node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names])}
    assert names - sys.stdlib_module_names == {"tensorsleuth"}


def test_without_the_tool_the_probe_returns_its_value_and_checks_its_arguments():
    assert tensorsleuth.probe("x", 3, expected=4, atol=0) == 3
    with pytest.raises(TypeError, match="name first"):
        tensorsleuth.probe(3, "x")
    with pytest.raises(ValueError, match="finite"):
        tensorsleuth.probe("x", 3, 3, rtol=float("nan"))

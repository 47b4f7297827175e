"""Says what an interpreter has, and what a script needs of it, without running any of the script."""
from __future__ import annotations

import ast
import itertools
import json
import os
import sys
import traceback
from typing import Iterator

from ..scenarios import notebook
from .imports import TENSOR_LIBRARIES, Survey, find, parse

# Enough to learn what a suite imports.
_MOST_TEST_FILES = 50
_MOST_TEST_FOLDERS = 500
# A word in a script, and what it would make every run spend seconds importing. These read the environment then.
_LATE_IMPORTS = (
    ("torch.compile", "torch._inductor.compile_fx"),
    ("from_pretrained", "transformers.modeling_utils"),
    ("Trainer", "transformers.trainer"),
    ("pipeline", "transformers.pipelines"),
)


def _survey_file(path: str, survey: Survey) -> None:
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    if notebook.is_notebook(path):
        for cell in notebook.read_cells(path):
            compile(cell.source, cell.file, "exec", dont_inherit=True)
            survey.read(ast.parse(cell.source))
        return
    with open(path, "rb") as file:
        compile(file.read(), path, "exec", dont_inherit=True)
    survey.read(parse(path))


def _test_files(paths: list[str]) -> Iterator[str]:
    for path in paths:
        if path.endswith(".py"):
            yield path
        for folder, folders, names in itertools.islice(os.walk(path), _MOST_TEST_FOLDERS):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "build", "venv", "node_modules")))
            yield from (os.path.join(folder, name) for name in sorted(names)
                        if (name.startswith("test_") and name.endswith(".py")) or name.endswith("_test.py"))


def _survey_suite(arguments: list[str], survey: Survey) -> None:
    named = [os.path.abspath(word.partition("::")[0]) for word in arguments if os.path.exists(word.partition("::")[0])]
    tests = list(itertools.islice(_test_files(named or [os.getcwd()]), _MOST_TEST_FILES))
    folders = {test[:index] for test in tests for index, character in enumerate(test) if character == os.sep}
    sys.path[:0] = sorted({os.path.dirname(test) for test in tests})
    survey.follow(["pytest"])
    for conftest in filter(os.path.isfile, (folder + "/conftest.py" for folder in sorted(folders))):
        survey.read_file(conftest)
    # Its hooks run before the tests are imported.
    survey.undisturbed &= not survey.words & {"environ", "putenv"}
    for test in tests:
        survey.read_file(test)


def _describe_scenario(kind: str, name: str, *arguments: str) -> dict[str, object]:
    survey = Survey()
    if kind == "module":
        sys.path[0] = os.getcwd()
        if name.endswith(".py") or os.sep in name:
            return {"problem": f"-m takes a module's name, such as package.train, and `{name}` is a file's"}
        if not find(name.partition(".")[0]):
            return {"problem": f"{sys.executable} has no module `{name}`; install it, or name another with --python"}
    try:
        if kind == "file":
            _survey_file(name, survey)
        elif name == "pytest":
            _survey_suite(list(arguments), survey)
        else:
            survey.follow([name + ".__main__"])
    except notebook.BadNotebook as error:
        return {"problem": f"`{name}` {error}"}
    except SyntaxError as error:
        return {"syntax_error": error.msg, "line": error.lineno or 0, "file": error.filename or name,
                "details": "".join(traceback.format_exception_only(type(error), error))}
    except (ValueError, RecursionError) as error:
        return {"syntax_error": str(error), "line": 0}
    if "torch" in survey.preimports and "optim" in survey.words:
        survey.preimports.append("torch._dynamo")  # In torch 2, the first optimizer spends seconds importing it.
    if "torch" in survey.preimports and not survey.words & {"environ", "putenv"}:
        survey.preimports += [module for word, module in _LATE_IMPORTS
                              if word in survey.words and module.partition(".")[0] in survey.preimports]
    return {
        "preimports": list(dict.fromkeys(survey.preimports)),
        "missing": survey.missing,
        "uses_hashes": bool(survey.words & {"set", "frozenset", "hash"}),
    }


def _installed_version(name: str) -> str | None:
    """From the package's files: importing torch takes seconds."""
    spec = find(name)
    if spec is None or not spec.origin:
        return None
    try:
        for statement in parse(os.path.join(os.path.dirname(spec.origin), "version.py")).body:
            if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
                if any(getattr(target, "id", "") in ("__version__", "version") for target in statement.targets):
                    return str(statement.value.value)
    except (OSError, SyntaxError):
        pass
    from importlib import metadata

    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "of unknown version"


def main(arguments: list[str]) -> None:
    description: dict[str, object] = {"executable": sys.executable, "version": sys.version.split()[0]}
    if find("_ctypes") is None:
        sys.exit("it was built without ctypes")
    if arguments:
        description.update(_describe_scenario(*arguments))
    else:
        versions = {name: _installed_version(name) for name in TENSOR_LIBRARIES}
        description["libraries"] = {name: version for name, version in versions.items() if version}
    # On a line of its own, since a sitecustomize may have printed before us.
    print("\n" + json.dumps(description))

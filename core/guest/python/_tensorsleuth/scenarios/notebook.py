"""Reads a Jupyter notebook's code cells as Python. A cell keeps its lines, and has a file name of its own."""
from __future__ import annotations

import ast
import itertools
import json
import re
import shlex
from typing import Container, NamedTuple

# What the cells call. See programs.py.
KERNEL_NAME = "__notebook__"

_MAGIC_LINE = re.compile(r"(\s*)(?:%(\w+)\s*(.*)|(?:[\w\s,]+=\s*)?[!%].*|\?.*|[\w.]+\?\??\s*)")
# IPython takes these for magics without their `%`, unless a variable has the name.
_AUTOMAGIC = re.compile(r"(\s*)((pip|conda|mamba|micromamba|uv|cd|ls|ll|pwd|cat|mkdir|rmdir|rm|cp|mv|env|run|time"
                        r"|timeit|matplotlib|config|(?:re)?load_ext|autoreload|whos?|history)(?:\s+[^\s=,(].*|\s*))")
_WRAPPING_MAGICS = {"time", "timeit", "prun", "capture"}
_MAGIC_OPTIONS = re.compile(r"^(?:-[nrpl]\s*\d+\s+|-[a-zA-Z]\s+)*")
_ASSIGNED_TIMING = re.compile(r"(?<==)\s*%time\s")


class BadNotebook(Exception):
    """The message follows the file's name."""


class Cell(NamedTuple):
    file: str
    source: str
    # Magics and shell commands that were left out, each with its line.
    skipped: list[tuple[int, str]]
    # The lines under `%timeit`, whose variables are their own.
    timed: Container[int] = ()


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _as_python(magic: str, rest: str) -> str | None:
    if magic in _WRAPPING_MAGICS and rest:
        return _MAGIC_OPTIONS.sub("", rest)
    if magic in ("env", "set_env") and re.fullmatch(r"\w+[=\s][^$]*", rest):
        name, value = re.split(r"\s*=\s*|\s+", rest.strip() + " ", maxsplit=1)
        return f"{KERNEL_NAME}.set_variable({name!r}, {value.strip()!r})"
    try:
        words = shlex.split(rest)
    except ValueError:
        return None
    if magic == "cd" and len(words) == 1:
        return f"{KERNEL_NAME}.enter({words[0]!r})"
    if magic == "run" and words and words[0].endswith(".py"):
        return f"{KERNEL_NAME}.run_script({words!r})"
    return None


def _as_magic(line: str) -> str:
    match = _AUTOMAGIC.fullmatch(line)
    return f"{match[1]}%{match[2]}" if match else line


def _without_magics(file: str, lines: list[str]) -> Cell:
    """Only the parser can tell `%time` from a remainder in a long sum, or from a line of a string."""
    skipped: list[tuple[int, str]] = []
    timed: set[int] = set()
    while True:
        try:
            ast.parse("\n".join(lines), file)
            return Cell(file, "\n".join(lines), skipped, timed)
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            line = _as_magic(lines[index])
            match = _MAGIC_LINE.fullmatch(line)
            if not match:
                raise
        python = _as_python(match[2], match[3]) if match[2] else None
        if _ASSIGNED_TIMING.search(line):
            python = _ASSIGNED_TIMING.sub(" ", line.lstrip(), count=1)
        if python is None:
            last, text = index, line
            while line.endswith("\\") and last + 1 < len(lines):
                last += 1
                line, lines[last] = lines[last], ""
                text += "\n" + line
            skipped.append((index + 1, text.strip()))
        elif match[2] == "timeit":
            timed.add(index + 1)
        lines[index] = match[1] + (python or "pass")


def _cell(file: str, source: str) -> Cell:
    lines = re.split(r"\r\n?|\n", source)
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    margin = len(lines[first]) - len(lines[first].lstrip())  # IPython takes the first line's off every line.
    lines = [line[margin:] if line.startswith(lines[first][:margin]) else line for line in lines]
    if not lines[first].startswith("%%"):
        return _without_magics(file, lines)
    magic, _, rest = lines[first][2:].strip().partition(" ")
    if magic == "writefile" and rest and not rest.startswith("-"):
        text = "\n".join(lines[first + 1:]) + "\n"
        return Cell(file, f"{KERNEL_NAME}.write({rest.strip()!r}, {text!r})", [])
    if magic not in _WRAPPING_MAGICS:
        return Cell(file, "", [(first + 1, "\n".join([lines[first].strip(), *lines[first + 1:]]))])
    lines[first] = _MAGIC_OPTIONS.sub("", rest + " ").strip() if magic == "timeit" else ""
    cell = _without_magics(file, lines)
    return cell._replace(timed=range(len(lines) + 1)) if magic == "timeit" else cell


def read_cells(path: str) -> list[Cell]:
    """Cells of every kind are counted, from 1, as an editor counts them. Raises BadNotebook or SyntaxError."""
    try:
        with open(path, "rb") as file:
            notebook = json.loads(file.read())
    except (ValueError, RecursionError) as error:
        raise BadNotebook(f"is no notebook, since it is not JSON: {error}") from error
    try:
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        sources = [(number, "".join(cell["source"])) for number, cell in enumerate(notebook["cells"], 1)
                   if cell["cell_type"] == "code"]
    except (AttributeError, KeyError, TypeError) as error:
        raise BadNotebook("is no notebook of format 4; open it in Jupyter and save it again") from error
    if not str(language).lower().startswith("python"):
        raise BadNotebook(f"is a notebook for {language}, not Python")
    cells: list[Cell] = []
    for number, source in sources:
        # Some are valid Python, such as `cd /data` and `ls -l`.
        match = _AUTOMAGIC.fullmatch(source.strip())
        if match and not any(re.search(rf"\b{match[3]}\b", cell.source) for cell in cells):
            source = source.replace(match[2], "%" + match[2], 1)
        cells.append(_cell(f"{path}#cell{number}", source))
    return cells


def _in_own_scope(statements: list[ast.stmt]) -> list[ast.stmt]:
    wrapper = ast.parse("def __timeit__(): pass\n__timeit__()")
    for node in ast.walk(wrapper):
        ast.copy_location(node, statements[0])
    setattr(wrapper.body[0], "body", statements)
    return wrapper.body


def _scope_timed(node: ast.AST, timed: Container[int]) -> None:
    for field, children in ast.iter_fields(node):
        if not isinstance(children, list) or not all(isinstance(child, ast.AST) for child in children):
            continue
        scoped = []
        for is_timed, run in itertools.groupby(children, lambda each: isinstance(each, ast.stmt)
                                               and each.lineno in timed):
            group = list(run)
            for child in [] if is_timed else group:
                _scope_timed(child, timed)
            scoped += _in_own_scope(group) if is_timed else group
        setattr(node, field, scoped)


def parse(cell: Cell) -> ast.Module:
    """With its last expression displayed, unless a semicolon follows it."""
    tree = ast.parse(cell.source, cell.file)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        rest = cell.source.split("\n")[(last.end_lineno or 1) - 1].encode()[last.end_col_offset:]
        if not rest.lstrip().startswith(b";"):
            display = ast.Attribute(ast.Name(KERNEL_NAME, ast.Load()), "display", ast.Load())
            last.value = ast.copy_location(ast.Call(display, [last.value], []), last.value)
    if cell.timed:
        _scope_timed(tree, cell.timed)
    return ast.fix_missing_locations(tree)

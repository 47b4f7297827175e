"""Makes a step of each value that a statement of the user's assigns, changes or returns."""
from __future__ import annotations

import ast
import functools
import re
import sys
from types import FrameType
from typing import Any, Iterator, Sequence

from ..capture.instrument import HOOK_NAME, SHOWING, EverywhereButCompiled
from ..capture.number_flow import callee_name
from ..capture.values import is_array, is_tensor
from .log import Label, Log, Statement
from .step_file import APPEARS, MAKES, NON_FINITE, UNREAD
from .summary import attributes_of
from .whereabouts import Place

_MISSING = object()
_NAMES_NON_FINITE = re.compile(r"'[-+]?(nan|inf|infinity|ninf)'", re.IGNORECASE)
_MODULE_MEMBERS = ("_parameters", "_buffers")


def _dotted_name(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        owner = _dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _variables_in(target: ast.AST) -> list[str]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [name for item in target.elts for name in _variables_in(item)]
    if isinstance(target, (ast.Subscript, ast.Starred)):
        return _variables_in(target.value)
    return [name] if (name := _dotted_name(target)) else []


def _reads_in(*nodes: ast.AST) -> list[list[str]]:
    names = (_dotted_name(each) for node in nodes for each in ast.walk(node)
             if isinstance(getattr(each, "ctx", None), ast.Load))
    return [name.split(".") for name in dict.fromkeys(names) if name and name != HOOK_NAME]


def _values_in(frame: FrameType, paths: Sequence[Sequence[str]]) -> Iterator[tuple[Sequence[str], Any]]:
    """Without running any code: what only a property gives is left out."""
    variables = frame.f_locals
    for path in paths:
        value = variables[path[0]] if path[0] in variables else frame.f_globals.get(path[0], _MISSING)
        for name in path[1:]:
            attributes = attributes_of(value)
            holders = (attributes, *(attributes.get(each) for each in _MODULE_MEMBERS))
            value = next((each[name] for each in holders if isinstance(each, dict) and name in each), _MISSING)
        if value is not _MISSING and value is not None and not isinstance(value, (bool, type(sys))):
            yield path, value


class StatementSteps(EverywhereButCompiled):
    def __init__(self, log: Log) -> None:
        self._log = log

    def visit_Assign(self, node: ast.Assign) -> list[ast.AST]:
        return self._around(node, [name for target in node.targets for name in _variables_in(target)])

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.AST]:
        return self._around(node, _variables_in(node.target), also_reads=_variables_in(node.target))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.AST]:
        return self._around(node, _variables_in(node.target)) if node.value else [node]

    def visit_Expr(self, node: ast.Expr) -> list[ast.AST]:
        """A call may change its receiver, and the arrays that it is given."""
        call = node.value
        if not isinstance(call, ast.Call):
            return [node] if isinstance(call, ast.Constant) else self._around(node, [])
        if callee_name(call.func) in SHOWING:
            return self._around(node, [])
        receiver = _variables_in(call.func.value) if isinstance(call.func, ast.Attribute) else []
        given = [name for each in (*call.args, *(word.value for word in call.keywords)) for name in _variables_in(each)]
        return self._around(node, receiver, if_arrays=given)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = [self._beginning(node, _reads_in(node.iter)), self._end(node, _variables_in(node.target), [])]
        return node

    def visit_Return(self, node: ast.Return) -> list[ast.AST]:
        if node.value is None:
            return [node]
        beginning = self._beginning(node, _reads_in(node))
        # In a tuple, since a hook is not called for a plain number.
        hook = functools.partial(self._returned, node.lineno)
        unpacking: Any = ast.parse("hooked[0]", mode="eval").body
        unpacking.value = self.hook(ast.copy_location(ast.Tuple([node.value], ast.Load()), node), hook)
        for each in (unpacking, *ast.walk(unpacking.slice)):
            ast.copy_location(each, node)
        node.value = unpacking
        return [beginning, node]

    def _around(self, node: ast.stmt, written: list[str], also_reads: Sequence[str] = (),
                if_arrays: Sequence[str] = ()) -> list[ast.AST]:
        reads = [*_reads_in(node), *(name.split(".") for name in also_reads)]
        return [self._beginning(node, reads), node, self._end(node, written, if_arrays)]

    def _calling(self, node: ast.stmt, hook: Any) -> ast.stmt:
        at = {"lineno": node.lineno, "end_lineno": node.lineno, "col_offset": 0, "end_col_offset": 0}
        return ast.Expr(self.hook(ast.Tuple([], ast.Load(), **at), hook), **at)

    def _beginning(self, node: ast.stmt, reads: list[list[str]]) -> ast.stmt:
        names_non_finite = _NAMES_NON_FINITE.search(ast.dump(node.iter if isinstance(node, ast.For) else node))
        return self._calling(node, functools.partial(self._begin, reads, bool(names_non_finite)))

    def _end(self, node: ast.stmt, written: Sequence[str], if_arrays: Sequence[str]) -> ast.stmt:
        paths = [[name.split(".") for name in names] for names in (written, if_arrays)]
        return self._calling(node, functools.partial(self._ended, node.lineno, *paths))

    def _begin(self, reads: list[list[str]], names_non_finite: bool, _: object) -> None:
        log, frame = self._log, sys._getframe(2)
        if not log.is_open():
            return
        with log:
            statement = Statement(log.file.count, [], [], names_non_finite)
            is_complete = True
            for path, value in _values_in(frame, reads):
                writer = log.writer_of(value)
                if writer is not None:
                    (statement.tensors if is_tensor(value) else statement.others).append(writer)
                is_complete &= writer is not None or path[0] not in frame.f_code.co_varnames
            # An argument that no step wrote was computed by the statement that called this function.
            if not is_complete and (caller := log.statement_in(frame.f_back)):
                statement.others.extend(caller.others)
            log.statements[id(frame)] = statement

    def _ended(self, line: int, written: list[list[str]], if_arrays: list[list[str]], _: object) -> None:
        log, frame = self._log, sys._getframe(2)
        if not log.is_open():
            return
        with log:
            arrays = [pair for pair in _values_in(frame, if_arrays) if is_array(pair[1]) or is_tensor(pair[1])]
            for path, value in (*_values_in(frame, written), *arrays):
                self._add(".".join(path), value, frame, line)
            log.statements.pop(id(frame), None)

    def _returned(self, line: int, packed: tuple[Any]) -> tuple[Any]:
        log, frame = self._log, sys._getframe(2)
        if log.is_open():
            with log:
                if packed[0] is not None:
                    log.pass_on(self._add("return", packed[0], frame, line))
                log.statements.pop(id(frame), None)
        return packed

    def _add(self, name: str, value: Any, frame: FrameType, line: int) -> int:
        log = self._log
        here = log.whereabouts.here()[0]
        label = Label("statement", name, Place(frame.f_code.co_filename, line, module=here.module, phase=here.phase))
        if (label.place.file, line) in log.mended_lines and type(value).__name__ == "ndarray" and value.flags.writeable:
            sys.modules["numpy"].nan_to_num(value, copy=False, nan=1, posinf=1, neginf=-1)
        summary = log.summarize(label, value)
        sources, flags = log.sources_in(frame), summary.flags
        if is_tensor(value):
            sources += log.writers_of([value])
        if flags & NON_FINITE and not log.means_non_finite(frame) and not any(
                log.flags[each] & (NON_FINITE | UNREAD) for each in sources):
            # Where torch shows no operators, the statement stands for them.
            flags |= MAKES if is_tensor(value) and not log.sees_operators else APPEARS
        return log.add_written(label, value, summary.digest, flags, sources)

"""Makes a step of each value that a statement of the user's assigns, changes, returns or yields."""
from __future__ import annotations

import ast
import functools
import re
import sys
from types import FrameType
from typing import Any, Callable, Sequence

from ..capture.instrument import HOOK_NAME, SHOWING, EverywhereButCompiled
from ..capture.number_flow import callee_name
from ..capture.values import is_array, is_instance, is_tensor
from .log import Label, Log, Statement
from .step_file import APPEARS, MAKES, NON_FINITE, UNREAD
from .summary import scan_number
from .variables import Path, name_of, read_by, values_in, written_by
from .whereabouts import Place

_NAMES_NON_FINITE = re.compile(r"'[-+]?(nan|inf|infinity|ninf)'", re.IGNORECASE)
# After these, the receiver's arrays may lie in memory that is gone.
_RELEASING = {"close", "unlink", "release", "free", "destroy"}
# A container that is read whole stands for so many of its items too, which may have been stored one by one.
_MOST_ITEMS_READ = 64


def _is_arithmetic(node: ast.AST) -> bool:
    parts = list(ast.walk(node))
    return any(isinstance(part, (ast.BinOp, ast.AugAssign)) for part in parts) and not any(
        isinstance(part, ast.Call) and callee_name(part.func) != HOOK_NAME for part in parts)


def _items_of(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(dict.values(value)) if dict.__len__(value) <= _MOST_ITEMS_READ else []
    return value if type(value) is list and len(value) <= _MOST_ITEMS_READ else []


def _is_code(frame: FrameType, path: Path, value: object) -> bool:
    """Or a module's constant. Such a value is part of what the statement does, and no input."""
    is_in_module = type(frame.f_globals.get(str(path[0]))) is type(sys)
    return is_in_module or callable(value) and not is_instance(value, "torch.nn", "Module")


class StatementSteps(EverywhereButCompiled):
    def __init__(self, log: Log) -> None:
        self._log = log

    def visit_Assign(self, node: ast.Assign) -> list[ast.AST]:
        return self._around(node, [path for target in node.targets for path in written_by(target)])

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.AST]:
        return self._around(node, written_by(node.target), also_reads=written_by(node.target))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.AST]:
        return self._around(node, written_by(node.target)) if node.value else [node]

    def visit_Expr(self, node: ast.Expr) -> list[ast.AST]:
        """A call may change its receiver, and the arrays that it is given."""
        call = node.value
        if not isinstance(call, ast.Call):
            return [node] if isinstance(call, ast.Constant) else self._around(node, [])
        if callee_name(call.func) in SHOWING | _RELEASING:
            return self._around(node, [])
        receiver = written_by(call.func.value) if isinstance(call.func, ast.Attribute) else []
        given = [path for each in (*call.args, *(word.value for word in call.keywords)) for path in written_by(each)]
        return self._around(node, receiver, if_arrays=given)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = [self._beginning(node, node.iter), self._end(node, written_by(node.target), [])]
        return node

    def visit_If(self, node: ast.If) -> list[ast.AST]:
        return [self._beginning(node, node.test), self.generic_visit(node)]

    def visit_Return(self, node: ast.Return) -> list[ast.AST]:
        if node.value is None:
            return [node]
        beginning = self._beginning(node, node)
        self.generic_visit(node)
        node.value = self._passed_on(node.value, "return")
        return [beginning, node]

    def visit_Yield(self, node: ast.Yield) -> ast.AST:
        self.generic_visit(node)
        node.value = node.value and self._passed_on(node.value, "return")
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        self.generic_visit(node)
        node.value = self._passed_on(node.value, name_of(written_by(node.target)[0]))
        return node

    def _passed_on(self, node: ast.expr, name: str) -> ast.expr:
        return self.hook_any(node, functools.partial(self._pass_on, name, node.lineno))

    def _around(self, node: ast.stmt, written: list[Path], also_reads: Sequence[Path] = (),
                if_arrays: Sequence[Path] = ()) -> list[ast.AST]:
        return [self._beginning(node, node, also_reads), self.generic_visit(node), self._end(node, written, if_arrays)]

    def _calling(self, node: ast.stmt, hook: Callable[[object], None]) -> ast.stmt:
        at = {"lineno": node.lineno, "end_lineno": node.lineno, "col_offset": 0, "end_col_offset": 0}
        return ast.Expr(self.hook(ast.Tuple([], ast.Load(), **at), hook), **at)

    def _beginning(self, node: ast.stmt, reader: ast.AST, also_reads: Sequence[Path] = ()) -> ast.stmt:
        reads = [*read_by(reader), *also_reads]
        leading = {path[:-1] for path in reads}
        names_non_finite = bool(_NAMES_NON_FINITE.search(ast.dump(reader)))
        # A capture's step has no line.
        lines = {*range(node.lineno, (reader.end_lineno or node.lineno) + 1), *([0] if type(node) is ast.Expr else [])}
        return self._calling(node, functools.partial(self._begin, reads, leading, lines, names_non_finite,
                                                     _is_arithmetic(reader)))

    def _end(self, node: ast.stmt, written: Sequence[Path], if_arrays: Sequence[Path]) -> ast.stmt:
        return self._calling(node, functools.partial(self._ended, node.lineno, written, if_arrays))

    def _begin(self, reads: list[Path], leading: set[Path], lines: set[int], is_given_non_finite: bool,
               is_arithmetic: bool, _: object) -> None:
        log, frame = self._log, sys._getframe(2)
        if not log.is_open():
            return
        with log:
            tensors: list[int] = []
            others: list[int] = []
            is_complete = True
            read = values_in(frame, reads)
            for path, value in read:
                writers = log.writers_of([value, *([] if path in leading else _items_of(value))])
                (tensors if is_tensor(value) else others).extend(writers)
                is_complete &= bool(writers) or path[0] not in frame.f_code.co_varnames
                is_given_non_finite |= type(value) is float and bool(scan_number(value))
            is_given_non_finite |= any(log.flags[each] & (NON_FINITE | UNREAD) for each in (*tensors, *others))
            # An argument that no step wrote was computed by the statement that called this function.
            if not is_complete and (caller := log.statement_in(frame.f_back)):
                others += caller.others
            other_inputs = None if lines.isdisjoint(log.wanted_lines) else log.other_inputs_among(
                value for path, value in read if log.writer_of(value) is not None or not _is_code(frame, path, value))
            log.statements[id(frame)] = Statement(log.file.count, tensors, others, is_given_non_finite, is_arithmetic,
                                                  other_inputs)

    def _ended(self, line: int, written: Sequence[Path], if_arrays: Sequence[Path], _: object) -> None:
        log, frame = self._log, sys._getframe(2)
        if not log.is_open():
            return
        with log:
            arrays = [pair for pair in values_in(frame, if_arrays) if is_array(pair[1]) or is_tensor(pair[1])]
            for path, value in (*values_in(frame, written), *arrays):
                self._add(name_of(path), value, frame, line)
            log.statements.pop(id(frame), None)

    def _pass_on(self, name: str, line: int, packed: tuple[Any]) -> tuple[Any]:
        log, frame = self._log, sys._getframe(2)
        if log.is_open() and packed[0] is not None:
            with log:
                log.pass_on(self._add(name, packed[0], frame, line))
                if name == "return":
                    log.statements.pop(id(frame), None)
        return packed

    def _add(self, name: str, value: Any, frame: FrameType, line: int) -> int:
        log = self._log
        here = log.whereabouts.here()[0]
        label = Label("statement", name, Place(frame.f_code.co_filename, line, module=here.module, phase=here.phase))
        summary, statement = log.summarize(label, value), log.statement_in(frame)
        sources, flags = log.sources_in(frame), summary.flags
        if is_tensor(value):
            sources += log.writers_of([value])
        if flags & NON_FINITE and statement and not statement.is_given_non_finite and not any(
                log.flags[each] & NON_FINITE for each in sources):
            # It stands for operators that nothing else shows: Python's own, and those of an older torch.
            computes = statement.is_arithmetic if type(value) is float else is_tensor(value) and not log.sees_operators
            flags |= MAKES if computes else APPEARS
        return log.add_written(label, value, summary.digest, flags, sources)

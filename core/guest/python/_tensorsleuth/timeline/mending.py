"""Makes finite what the expressions of some lines compute, to see whether a NaN or inf then goes."""
from __future__ import annotations

import ast
import math
import sys
from typing import Any

from ..capture.instrument import HOOK_NAME, EverywhereButCompiled
from ..capture.values import is_array, is_tensor
from .log import Log


class Mending(EverywhereButCompiled):
    """torch's operators are mended where they are logged."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def _is_mended(self, node: ast.AST) -> bool:
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        return any((self.path, line) in self._log.mended_lines for line in lines)

    def _mended(self, node: ast.expr) -> ast.expr:
        self.generic_visit(node)
        return self.hook_any(node, self._finite) if hasattr(node, "lineno") and self._is_mended(node) else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return self._mended(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return self.generic_visit(node) if getattr(node.func, "id", "") == HOOK_NAME else self._mended(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.AST]:
        self.generic_visit(node)
        if not self._is_mended(node) or not isinstance(node.target, ast.Name):
            return [node]
        value = self.hook_any(ast.copy_location(ast.Name(node.target.id, ast.Load()), node), self._finite)
        return [node, ast.copy_location(ast.Assign([node.target], value), node)]

    def _finite(self, packed: tuple[Any]) -> tuple[Any]:
        log, value = self._log, packed[0]
        if not log.is_open():
            return packed
        with log:
            statement = log.statement_in(sys._getframe(2))
            is_new = log.numpy_has_erred or not (statement and statement.is_given_non_finite)
            log.numpy_has_erred = False
            if is_new and type(value) is float and not math.isfinite(value):
                return (1.0,)
            if is_new and is_array(value) and value.dtype.kind in "fc":
                numpy = sys.modules["numpy"]
                if not numpy.isfinite(value).all():
                    return (numpy.nan_to_num(value, nan=1, posinf=1, neginf=-1),)
            if is_new and is_tensor(value) and not log.sees_operators and value.is_floating_point():
                return (value.nan_to_num(1, 1, -1),)
        return packed

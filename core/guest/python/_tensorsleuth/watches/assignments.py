"""Records what each assignment of the user's code stores: the trail where operators cannot be watched."""
from __future__ import annotations

import ast
import copy
import functools
from typing import Any

from ..capture.instrument import Extension
from ..capture.values import is_array, is_tensor
from .steps import StepLog


def _dotted_name(node: ast.expr) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = _dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def _changed_variables(target: ast.expr) -> list[ast.expr]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [variable for item in target.elts for variable in _changed_variables(item)]
    if isinstance(target, ast.Subscript):
        return _changed_variables(target.value)
    return [target] if isinstance(target, (ast.Name, ast.Attribute)) and _dotted_name(target) else []


class AssignmentWatch(Extension):
    def __init__(self, log: StepLog) -> None:
        self._log = log

    def _followed(self, node: ast.stmt, targets: list[ast.expr]) -> list[ast.AST]:
        statements = [self.generic_visit(node)]
        for variable in (variable for target in targets for variable in _changed_variables(target)):
            reading = copy.copy(variable)
            setattr(reading, "ctx", ast.Load())
            statements.append(ast.copy_location(ast.Expr(self._logged(reading, _dotted_name(variable))), node))
        return statements

    def visit_Assign(self, node: ast.Assign) -> list[ast.AST]:
        return self._followed(node, node.targets)

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.AST]:
        return self._followed(node, [node.target])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.AST]:
        return self._followed(node, [node.target] if node.value else [])

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        node.value = node.value and self._logged(node.value, "return")
        return node

    def _logged(self, node: ast.expr, name: str | None) -> ast.expr:
        return self.hook(node, functools.partial(self._add, str(name)))

    def _add(self, name: str, value: Any) -> Any:
        if is_tensor(value) or is_array(value):
            self._log.add(name, [value], [])
        return value

"""Finds the lines that take an order from a set, or a number from `hash` or `id`, and changes it at selected ones.

That stands in for another hash seed or other addresses, which no process can have for one line alone.
"""
from __future__ import annotations

import ast
import builtins
import functools
import types
import weakref
import zlib
from typing import Any, Callable

from ..capture.instrument import EverywhereButCompiled
from ..capture.number_flow import callee_name
from ..capture.values import is_tensor
from ..pins.uses import Uses
from ..process import native

# These take any iterable, and what they make of it may follow its order.
_CONSUMERS = {"list", "tuple", "iter", "enumerate", "zip", "map", "filter", "sum", "min", "max", "sorted", "dict",
              "fromkeys", "join", "extend", "deque", "chain", "product", "combinations", "permutations", "islice",
              "reduce", "fromiter", "Counter", "ModuleList", "ParameterList"}
_NUMBERS = (int, float, complex, type(None))


def _follows(member: object, cause: str) -> bool:
    """Whether its hash follows that cause."""
    if isinstance(member, (tuple, frozenset)):
        return any(_follows(part, cause) for part in member)
    if isinstance(member, _NUMBERS) or hasattr(type(member), "__index__") and not is_tensor(member):
        return False
    is_by_address = type(member).__hash__ is object.__hash__ or is_tensor(member)
    return is_by_address == (cause == "addresses")


class SetOrders(EverywhereButCompiled):
    def __init__(self, uses: Uses) -> None:
        self._uses = uses
        # By a set's id: the line that first walked through it.
        self._first_walks: dict[int, tuple[weakref.ref[Any], int]] = {}

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if node.name == "__hash__" else super().visit_FunctionDef(node)

    def _ordered(self, node: ast.expr) -> ast.expr:
        return node if isinstance(node, (ast.Starred, ast.GeneratorExp, ast.Constant)) else self.hook(node, self._order)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.iter = self._ordered(node.iter)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = self._ordered(node.iter)
        return node

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = self._ordered(node.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        if all(isinstance(target, (ast.Tuple, ast.List)) for target in node.targets):
            node.value = self._ordered(node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """An `id` that is not computed with is a key, and has to be the same at every line."""
        self.generic_visit(node)
        for operand in (node.left, node.right):
            if isinstance(operand, ast.Call) and callee_name(operand.func) == "id":
                operand.func = self.hook(operand.func, self._numbering)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = callee_name(node.func)
        if name in _CONSUMERS:
            node.args = [self._ordered(argument) for argument in node.args]
        elif name == "hash":
            node.func = self.hook(node.func, self._numbering)
        elif name == "pop" and isinstance(node.func, ast.Attribute) and not node.args and not node.keywords:
            node.func.value = self.hook(node.func.value, self._popping)
        return node

    def _members(self, value: Any) -> list[Any] | None:
        """In another order, if this line is to have one."""
        if type(value) not in (set, frozenset) or len(value) < 2:
            return None
        with native.heap_paused():
            members = list(value)
            if not any(_follows(member, self._uses.cause) for member in members):
                return None
            level = self._uses.use_here("takes an order from a set", functools.partial(self._site_for, value))
            return None if not level else members[::-1] if level == 1 else members[1:] + members[:1]

    def _site_for(self, walked: Any, file: str, line: int) -> int:
        """The sites of one set have their upper half in common, so that they can be varied together."""
        own = zlib.crc32(ascii((file, line)).encode())
        known = self._first_walks.get(id(walked))
        if walked is not None and (known is None or known[0]() is not walked):
            known = self._first_walks[id(walked)] = weakref.ref(walked), own
        return ((known[1] if known else own) >> 1) + 1 << 32 | own

    def _order(self, value: Any) -> Any:
        return self._members(value) or value

    def _popping(self, value: Any) -> Any:
        members = self._members(value) if type(value) is set else None
        return types.SimpleNamespace(pop=lambda: value.remove(members[0]) or members[0]) if members else value

    def _numbering(self, function: Any) -> Any:
        is_builtin = function is builtins.hash or function is builtins.id
        return functools.partial(self._number, function) if is_builtin else function

    def _number(self, function: Callable[[object], int], value: object) -> int:
        number, cause = function(value), self._uses.cause
        if not (cause == "addresses" if function is builtins.id else _follows(value, cause)):
            return number
        level = self._uses.use_here(f"takes a number from `{function.__name__}()`",
                                    functools.partial(self._site_for, None))
        return abs(hash((number, level))) if level else number

"""Reads from the user's source which plain numbers come from a tensor or an array.

A Python float does not know where it came from, and a subclass that did would change the script. So we follow
`.item()`, `.tolist()`, `float(x)` and `int(x)` through variables, attributes, containers and the user's functions,
whatever the order of the statements. Each of those is a *place*, with a name.
"""
from __future__ import annotations

import ast
import collections
from typing import Iterable, Iterator

_TAKEN = "taken"
_PLACE = "tensorsleuth_place"
_TAKING_METHODS = {"item", "tolist", "to_list"}
_OF_ARGUMENTS = {"float", "int", "complex", "abs", "round", "min", "max", "sum", "pow", "list", "tuple", "dict",
                 "sorted", "reversed", "zip", "enumerate", "fsum", "sqrt", "exp", "log", "log2", "log10", "mean",
                 "fmean", "median", "stdev"}
_OF_CONTAINER = {"get", "pop", "values", "items", "copy"}
_INTO_CONTAINER = {"append", "extend", "insert", "update", "setdefault"}
_OF_PARTS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.List, ast.Tuple)


def callee_name(function: ast.expr) -> str:
    if isinstance(function, ast.Call):
        return callee_name(function.func)
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def place_of(node: ast.AST) -> str:
    """Of a variable, or of a call of `float` or `int`, once its module has been read; else nothing."""
    return getattr(node, _PLACE, "")


def _sources_of(expression: ast.AST) -> Iterator[str]:
    pending = [expression]
    while pending:
        node = pending.pop()
        if place_of(node):
            yield place_of(node)
        if isinstance(node, ast.Attribute):
            yield "." + node.attr
        elif isinstance(node, (ast.Subscript, ast.Starred, ast.NamedExpr, ast.DictComp, ast.keyword)):
            pending.append(node.value)
        elif isinstance(node, (ast.ListComp, ast.GeneratorExp)):
            pending.append(node.elt)
        elif isinstance(node, ast.IfExp):
            pending += [node.body, node.orelse]
        elif isinstance(node, ast.Dict):
            pending += node.values
        elif isinstance(node, _OF_PARTS):
            pending += ast.iter_child_nodes(node)
        elif isinstance(node, ast.Call):
            name = callee_name(node.func)
            yield _TAKEN if name in _TAKING_METHODS and not node.args else name + "()"
            if name in _OF_ARGUMENTS:
                pending += [*node.args, *node.keywords]
            elif name in _OF_CONTAINER and isinstance(node.func, ast.Attribute):
                pending.append(node.func.value)


def _places_set_by(target: ast.AST) -> list[str]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [place for item in target.elts for place in _places_set_by(item)]
    if isinstance(target, (ast.Subscript, ast.Starred)):
        return _places_set_by(target.value)
    if isinstance(target, ast.Attribute):
        return ["." + target.attr]
    return [place_of(target)] if isinstance(target, ast.Name) else []


class _Reach:
    """The places that links lead to from some first ones."""

    def __init__(self) -> None:
        self.places: set[str] = set()
        self._links: collections.defaultdict[str, set[str]] = collections.defaultdict(set)

    def add(self, place: str) -> None:
        pending = [place]
        while pending:
            if (place := pending.pop()) not in self.places:
                self.places.add(place)
                pending += self._links.get(place, ())

    def link(self, start: str, end: str) -> None:
        self._links[start].add(end)
        if start in self.places:
            self.add(end)


class NumberFlow:
    def __init__(self) -> None:
        self.from_tensors = _Reach()
        self.to_results = _Reach()
        self.from_tensors.add(_TAKEN)

    def read(self, tree: ast.Module, module: str) -> None:
        _Reader(self, module).visit(tree)

    def link(self, sources: Iterable[str], place: str) -> None:
        for source in sources:
            self.from_tensors.link(source, place)
            self.to_results.link(place, source)

    def show(self, expression: ast.expr, place: str) -> None:
        """`place` prints or saves the expression."""
        self.to_results.add(place)
        self.link(_sources_of(expression), place)


def _local_names(function: ast.FunctionDef) -> set[str]:
    names: set[str] = set()
    outer: set[str] = set()
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            outer.update(node.names)
    return names - outer


class _Reader(ast.NodeVisitor):
    def __init__(self, flow: NumberFlow, module: str) -> None:
        self._flow, self._module = flow, module
        self._functions: list[tuple[ast.FunctionDef, set[str]]] = []

    def _variable(self, name: str) -> str:
        line = next((function.lineno for function, names in reversed(self._functions) if name in names), 0)
        return f"{self._module}:{line}:{name}"

    def _assign(self, value: ast.AST | None, places: Iterable[str]) -> None:
        sources = list(_sources_of(value)) if value else []
        for place in places:
            self._flow.link(sources, place)

    def visit_Name(self, node: ast.Name) -> None:
        setattr(node, _PLACE, self._variable(node.id))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self._functions.append((node, _local_names(node)))
        parameters = [each.arg for each in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
        for position, name in enumerate(name for name in parameters if name not in ("self", "cls")):
            self._flow.link([f"{node.name}({position})", f"{node.name}({name})"], self._variable(name))
        if any(callee_name(decorator).endswith("property") for decorator in node.decorator_list):
            self._flow.link([node.name + "()"], "." + node.name)
        self.generic_visit(node)
        self._functions.pop()

    def visit_Return(self, node: ast.Return | ast.Yield) -> None:
        self.generic_visit(node)
        self._assign(node.value, [function.name + "()" for function, _ in self._functions[-1:]])

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        for target in node.targets:
            self._assign(node.value, _places_set_by(target))

    def visit_AugAssign(self, node: ast.AugAssign | ast.AnnAssign | ast.NamedExpr) -> None:
        self.generic_visit(node)
        self._assign(node.value, _places_set_by(node.target))

    def visit_For(self, node: ast.For | ast.comprehension) -> None:
        self.generic_visit(node)
        self._assign(node.iter, _places_set_by(node.target))

    visit_Yield = visit_Return
    visit_AnnAssign = visit_NamedExpr = visit_AugAssign
    visit_comprehension = visit_For

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        name = callee_name(node.func)
        # Only a run can tell whether this converts a tensor, or some text.
        if name in ("float", "int") and isinstance(node.func, ast.Name) and len(node.args) == 1:
            setattr(node, _PLACE, f"{self._module}:{node.lineno}:{node.col_offset}")
        holders = _places_set_by(node.func.value) if name in _INTO_CONTAINER and isinstance(
            node.func, ast.Attribute) else []
        for position, argument in enumerate(node.args):
            self._assign(argument, [f"{name}({position})", *holders])
        for keyword in node.keywords:
            self._assign(keyword, [f"{name}({keyword.arg})", *holders])

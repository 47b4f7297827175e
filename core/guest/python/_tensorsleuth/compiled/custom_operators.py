"""Finds a custom operator that does other than its schema and its fake kernel tell the compiler."""
from __future__ import annotations

import contextlib
import sys
from typing import Any, NamedTuple

from ..process import user_code
from ..watches.dispatch import tensors_in
from .invocation import storage_of
from .pieces import Piece, Stepper, name_of

_TORCHS_OWN = ("aten::", "prims::", "prim::")


class Untruth(NamedTuple):
    node: Any
    # A clause.
    what: str
    is_users: bool


def _schema_of(node: Any, arguments: Any, keywords: Any) -> Any | None:
    torch, operator = sys.modules["torch"], node.target
    if isinstance(operator, torch._ops.OpOverloadPacket):
        operator = getattr(operator, torch._C._jit_resolve_packet(name_of(node), *arguments, **keywords))
    is_custom = isinstance(operator, torch._ops.OpOverload) and not name_of(node).startswith(_TORCHS_OWN)
    return operator._schema if is_custom else None


def _version_of(tensor: Any) -> int:
    return 0 if tensor.is_inference() else int(tensor._version)


def _layout(tensor: Any) -> str:
    # A symbolic size would be guarded on if it were compared.
    sizes, strides = ([getattr(getattr(each, "node", None), "hint", each) for each in numbers]
                      for numbers in (tensor.shape, tensor.stride()))
    strides = [stride if size != 1 else 1 for size, stride in zip(sizes, strides)]
    return f"{str(tensor.dtype).rpartition('.')[2]} {sizes} with strides {strides}"


def _untruth_of(node: Any, stepper: Stepper, is_first_call: bool) -> str:
    """Runs the node."""
    arguments, keywords = stepper.arguments_of(node)
    schema = _schema_of(node, arguments, keywords)
    parameters = schema.arguments if schema else []
    given = {**dict(zip((each.name for each in parameters), arguments)), **keywords}
    read_only = [(each.name, tensor, tensor.detach().clone(), _version_of(tensor)) for each in parameters
                 if not (each.alias_info and each.alias_info.is_write) for tensor in tensors_in(given.get(each.name))]
    outputs = tensors_in(stepper.run(node))
    if not schema:
        return ""
    for name, tensor, before, version in read_only:
        if _version_of(tensor) != version or not ((tensor == before) | (before != before)).all():
            return f"writes to its argument `{name}`, which its schema `{schema}` calls read-only"
    for name, tensor, *_ in read_only:
        if storage_of(tensor) in set(map(storage_of, outputs)) - {0} and not any(
                each.alias_info for each in schema.returns):
            return f"returns its argument `{name}` or a view of it, where its schema `{schema}` promises a new tensor"
    for real, fake in zip(outputs, tensors_in(node.meta.get("example_value")) if is_first_call else []):
        if _layout(real) != _layout(fake) and "None" not in _layout(fake):
            return f"returns {_layout(real)}, where its fake kernel promises {_layout(fake)}"
    return ""


def first_untruth(piece: Piece, is_first_call: bool) -> Untruth | None:
    """The fake kernels were asked about the shapes of the first call."""
    with piece.call.setting(), contextlib.suppress(Exception):
        stepper = Stepper(piece)
        for node in list(piece.graph.graph.nodes)[:-1]:
            if node.op != "call_function":
                stepper.run(node)
            elif what := _untruth_of(node, stepper, is_first_call):
                library = getattr(sys.modules.get(name_of(node).partition("::")[0]), "__file__", None)
                return Untruth(node, what, not (library and user_code.is_installed(library)))
    return None

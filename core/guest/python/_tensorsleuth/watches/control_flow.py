"""Keeps `torch.cond` and its kin working under a dispatch mode, where torch would raise."""
from __future__ import annotations

import sys
from typing import Any, Callable


def _cond(predicate: Any, if_true: Any, if_false: Any, operands: Any) -> Any:
    try:
        branch = if_true if predicate else if_false
    except RuntimeError:  # Under vmap, it has a value for each sample.
        return sys.modules["torch.utils._pytree"].tree_map(
            lambda one, other: one.where(predicate, other), if_true(*operands), if_false(*operands))
    return branch(*operands)


def _while_loop(goes_on: Any, body: Any, carried: Any, constants: Any) -> Any:
    while goes_on(*carried, *constants):
        carried = body(*carried, *constants)
    return tuple(carried)


# As plain Python, so that the mode sees the operators inside. It sees nothing of the others.
_SPELLED_OUT: dict[str, Callable[..., Any]] = {"cond": _cond, "while_loop": _while_loop}


def make_way_for(mode: Any, torch: Any) -> None:
    modes = sys.modules["torch.utils._python_dispatch"]
    if not hasattr(torch._ops, "HigherOrderOperator"):
        return
    call = torch._ops.HigherOrderOperator.__call__

    def call_operator(operator: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if modes._get_current_dispatch_mode() is not mode:
            return call(operator, *arguments, **keywords)
        if operator.name() in _SPELLED_OUT and not keywords:
            return _SPELLED_OUT[operator.name()](*arguments)
        with modes._pop_mode_temporarily():
            return call(operator, *arguments, **keywords)

    torch._ops.HigherOrderOperator.__call__ = call_operator

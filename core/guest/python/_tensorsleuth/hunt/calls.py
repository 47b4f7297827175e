"""One call of an operator, as data that can be changed, tried, and written as a script."""
from __future__ import annotations

import dataclasses
import enum
from typing import Any, Callable, Iterator, NamedTuple

import torch

from .operands import Layout, Operand, map_each_once, operands_in


class Mode(enum.Enum):
    FORWARD = "forward"
    OUT = "out="
    BACKWARD = "backward"


class Gradient(NamedTuple):
    """How the gradient of a result is made."""
    make: Callable[[Any], Any]
    source: str


_GRADIENT_OF_SPARSE = Gradient(torch.Tensor.detach, "{0}.detach()")
_GRADIENTS = {
    Layout.CONTIGUOUS: Gradient(torch.ones_like, "torch.ones_like({0})"),
    # What `sum()` hands back.
    Layout.EXPANDED: Gradient(lambda result: result.new_ones(()).expand(result.shape),
                              "{0}.new_ones(()).expand({0}.shape)"),
    Layout.GAPS: Gradient(lambda result: result.new_empty((*result.shape, 2))[..., 0].fill_(1),
                          "{0}.new_empty((*{0}.shape, 2))[..., 0].fill_(1)"),
}


@dataclasses.dataclass(frozen=True, eq=False)
class Call:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    # How a script names the function: "torch.add", or ".view" for a method. Empty for a wrapper of torch's tests.
    spelling: str = ""
    # From the user's file: unlike torch's operators, it may write its arguments, hold parameters, and check nothing.
    is_own: bool = False
    mode: Mode = Mode.FORWARD
    # That of `out=`, or of the gradient. None for an `out=` without elements, which the operator must resize.
    result_layout: Layout | None = Layout.CONTIGUOUS
    # In Mode.OUT: one operand or a tuple of them, which follow from the forward call's result.
    outs: Any = None

    @staticmethod
    def of(function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any], spelling: str) -> Call:
        arguments, keywords = map_each_once(torch.Tensor, Operand.of, (arguments, keywords))
        return Call(function, arguments, keywords, spelling)

    def changed(self, **fields: Any) -> Call:
        return dataclasses.replace(self, **fields)

    def operands(self) -> list[Operand]:
        return operands_in((self.arguments, self.keywords))

    def map_operands(self, change: Callable[[Operand], Operand]) -> Call:
        arguments, keywords = map_each_once(Operand, change, (self.arguments, self.keywords))
        return self.changed(arguments=arguments, keywords=keywords)

    def replacing(self, old: Operand, new: Operand) -> Call:
        return self.map_operands(lambda operand: new if operand is old else operand)

    def gradient_for(self, is_dense: bool) -> Gradient:
        return _GRADIENTS[self.result_layout or Layout.CONTIGUOUS] if is_dense else _GRADIENT_OF_SPARSE

    def with_outs(self, result: Any) -> Call:
        """`result` has an unwritten operand for each tensor that the forward call gives."""
        layout = self.result_layout
        outs = map_each_once(Operand, lambda out: out.laid_out(layout) if layout else out.changed(shape=(0,)), result)
        return self.changed(mode=Mode.OUT, outs=outs)


@dataclasses.dataclass
class Operator:
    name: str
    # The name without its variant.
    family: str
    dtypes: list[str]
    # Yields the calls for a dtype's name, drawing from the global generators.
    samples: Callable[[str], Iterator[Call]]
    takes_out: bool = False
    # It is documented to ignore its first argument under `beta=0`.
    ignores_input_at_beta_zero: bool = False
    # It addresses the storage of its arguments, so it may read their gaps.
    addresses_storage: bool = False
    # It is documented to trust its arguments, so edge cases would break its contract.
    trusts_arguments: bool = False
    # Why it is not hunted.
    left_out: str = ""
    # The lines that a script needs before it can name the function.
    imports: tuple[str, ...] = ()


def name_of(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2]


def follow(root: Any, path: str) -> Any:
    """The attribute at a dotted path, or None."""
    for name in path.split("."):
        root = getattr(root, name, None)
    return root


def spell_registered(function: Any) -> str:
    """The name of an operator in `torch.ops`, or nothing."""
    is_registered = type(function).__module__ == "torch._ops" and follow(torch.ops, str(function)) is function
    return f"torch.ops.{function}" if is_registered else ""

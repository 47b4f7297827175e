"""One call of a graph, kept so that it can be made again in other ways without a trace."""
from __future__ import annotations

import collections
import contextlib
import re
import sys
import warnings
from typing import Any, Callable, Iterator, Sequence

from ..capture.values import is_tensor
from ..watches.dispatch import tensors_in
from . import judging, precision
from .judging import Results


def random_state() -> list[Any]:
    torch = sys.modules["torch"]
    return [torch.get_rng_state(), *(torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else [])]


def has_drawn_since(state: list[Any]) -> bool:
    return not all(then.equal(now) for then, now in zip(state, random_state()))


def is_plain(value: Any) -> bool:
    """Whether an invocation can hold it."""
    torch = sys.modules["torch"]
    if not is_tensor(value):
        return value is None or type(value) in (bool, int, float)
    return (type(value) in (torch.Tensor, torch.nn.Parameter) and value.layout == torch.strided and not (
        value.is_quantized or getattr(value, "is_nested", False) or value.is_meta
        or getattr(value, "is_conj", bool)() or getattr(value, "is_neg", bool)()))


def storage_of(tensor: Any) -> int:
    return int(tensor.untyped_storage().data_ptr()) if is_plain(tensor) and tensor.numel() else 0


def _copies(values: Sequence[Any], dtype_for: Callable[[Any], Any] = lambda dtype: dtype) -> list[Any]:
    """With the same strides, and sharing memory where the originals do."""
    tensors = [each for each in values if is_tensor(each)]
    users = collections.Counter(map(storage_of, tensors))
    storages: dict[tuple[int, Any], Any] = {}
    made: dict[int, Any] = {}
    for tensor in tensors:
        plain, key = tensor.detach(), (storage_of(tensor), tensor.dtype)
        if not key[0]:
            made[id(tensor)] = plain.to(dtype_for(plain.dtype), copy=True)
            continue
        # A batch may be a small part of a large tensor.
        start = 0 if users[key[0]] > 1 else plain.storage_offset()
        length = (plain.untyped_storage().nbytes() // plain.element_size() if users[key[0]] > 1
                  else 1 + sum((size - 1) * stride for size, stride in zip(plain.shape, plain.stride())))
        if key not in storages:
            storages[key] = plain.as_strided([length], [1], start).to(dtype_for(plain.dtype), copy=True)
        made.setdefault(id(tensor), plain.new_empty(0, dtype=storages[key].dtype).set_(
            storages[key].untyped_storage(), plain.storage_offset() - start, plain.shape, plain.stride()))
    return [made.get(id(each), each) for each in values]


def _gradients(outputs: list[Any], leaves: dict[str, Any]) -> Results:
    torch = sys.modules["torch"]
    total: Any = None
    for index, output in enumerate(outputs):
        if output.requires_grad:
            # Quarters, which every type holds exactly.
            weights = torch.randint(-8, 9, output.shape, generator=torch.Generator().manual_seed(index), device="cpu")
            term = (output * (weights.to(output) / 4)).sum().real
            total = term if total is None else total + term
    found = [None] * len(leaves) if total is None else torch.autograd.grad(total, [*leaves.values()], allow_unused=True)
    return {f"the gradient of `{name}`": torch.zeros_like(leaf) if gradient is None else gradient.to_dense()
            for (name, leaf), gradient in zip(leaves.items(), found)}


def plain_name(node: Any) -> str:
    """"fc_weight" for Dynamo's "l_self_modules_fc_parameters_weight_"."""
    return re.sub(r"^[lg]_(self_)?|(modules|parameters|buffers)_|_$", "", node.name) or str(node.name)


def results_of(outputs: Any, names: Sequence[str], inputs: Sequence[Any]) -> Results:
    tensors = tensors_in(outputs)
    results = {"the result" if len(tensors) == 1 else f"result {index + 1}": each for index, each in enumerate(tensors)}
    results.update((f"the input `{name}`, afterwards,", each) for name, each in zip(names, inputs) if is_tensor(each))
    return {name: each for name, each in results.items() if is_plain(each)}


class Invocation:
    def __init__(self, names: Sequence[str], inputs: Sequence[Any]) -> None:
        torch = sys.modules["torch"]
        self.names, self.inputs = list(names), _copies(inputs)
        self.needs_gradient = [is_tensor(each) and each.requires_grad for each in inputs]
        self.is_leaf = [not is_tensor(each) or each.is_leaf for each in inputs]
        self.records_gradients = bool(torch.is_grad_enabled())
        self.autocast = {device: torch.get_autocast_dtype(device) for device in ("cpu", "cuda")
                         if torch.is_autocast_enabled(device)}
        self.goes_backward = False

    @contextlib.contextmanager
    def setting(self) -> Iterator[None]:
        """That of the call. Leaving it also undoes what a graph has set or drawn."""
        torch = sys.modules["torch"]
        devices = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
        with contextlib.ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings())
            warnings.simplefilter("ignore")
            stack.enter_context(torch.random.fork_rng(devices))
            stack.enter_context(torch.set_grad_enabled(self.records_gradients))
            for device in ("cpu", "cuda"):
                stack.enter_context(torch.autocast(device, self.autocast.get(device), device in self.autocast))
            yield

    def fresh_inputs(self, widened: bool = False) -> tuple[list[Any], dict[str, Any]]:
        """Also the leaves that their gradients go to."""
        inputs = _copies(self.inputs, precision.wider if widened else lambda dtype: dtype)
        leaves: dict[str, Any] = {}
        for name, tensor, needs_gradient, is_leaf in zip(self.names, inputs, self.needs_gradient, self.is_leaf):
            if not needs_gradient or tensor.requires_grad:
                continue
            if is_leaf or 0 in tensor.stride():
                leaves[name] = tensor.requires_grad_()
            else:  # A graph may write to it, which a leaf would refuse.
                leaves[name] = tensor.clone().requires_grad_()
                with sys.modules["torch"].enable_grad():
                    tensor.copy_(leaves[name])
        return inputs, leaves

    def run(self, function: Any, mode: Any = None, widened: bool = False) -> Results:
        with self.setting():
            inputs, leaves = self.fresh_inputs(widened)
            with mode or contextlib.nullcontext():
                outputs = function(*inputs)
            if not self.goes_backward:
                return results_of(outputs, self.names, inputs)
            torch = sys.modules["torch"]
            with torch.enable_grad(), torch.autocast("cpu", enabled=False), torch.autocast("cuda", enabled=False):
                return _gradients(tensors_in(outputs), leaves)

    def again(self, eager: Any) -> judging.Eager:
        return judging.Eager(lambda widening: self.run(eager, widening.mode(), widened=True),
                             lambda mode: self.run(eager, mode))

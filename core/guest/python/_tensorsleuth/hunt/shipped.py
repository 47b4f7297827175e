"""The operators and samples that ship with torch, for its own tests."""
from __future__ import annotations

import collections
import functools
import importlib
import importlib.util
import re
import sys
import types
import unittest
from typing import Any, Iterator

import torch

from .calls import Call, Operator, follow, name_of, spell_registered

_UNDEFINED = {
    r"(new_)?empty(_\w+)?": "its result is documented as uninitialized",
    r"resize(_as)?_": "the elements that it adds are documented as uninitialized",
}


def _import_database() -> Any:
    # The samples only need it for a base class, and few installations have it.
    if importlib.util.find_spec("expecttest") is None:
        stand_in = sys.modules["expecttest"] = types.ModuleType("expecttest")
        vars(stand_in).update(TestCase=unittest.TestCase, ACCEPT=False)
    sys.argv[1:] = []  # Older versions parse them.
    return importlib.import_module("torch.testing._internal.common_methods_invocations").op_db


_DATABASE = _import_database()


def public_functions(family: str) -> Iterator[tuple[str, Any]]:
    """What a script could call under an operator's name, each with its spelling."""
    family = re.sub(r"^torch\.", "", family)
    for spelling, root in (("torch.", torch), (".", torch.Tensor), ("torch.ops.aten.", torch.ops.aten)):
        try:
            function = follow(root, family)
        except RuntimeError:  # Older versions' way to say that `torch.ops` has no such name.
            continue
        if callable(function):
            yield spelling + family, function


def _samples(info: Any, dtype_name: str) -> Iterator[Call]:
    dtype = getattr(torch, dtype_name)
    differentiable = dtype.is_floating_point or dtype.is_complex
    if hasattr(info, "supported_backward_dtypes"):
        differentiable &= info.supports_autograd and dtype in info.supported_backward_dtypes("cpu")
    spelling = next((text for text, function in public_functions(info.name) if function is info.op),
                    spell_registered(info.op))
    # In later versions `sample_inputs` seeds the generators anew for every sample. In torch 1.8 some have only that.
    make_samples = info.sample_inputs_func or type(info).sample_inputs
    for sample in make_samples(info, "cpu", dtype, differentiable):
        is_spread = type(sample.input) is tuple and not hasattr(info, "supports_out")  # As in torch 1.8.
        inputs = sample.input if is_spread else (sample.input,)
        yield Call.of(info.op, (*inputs, *sample.args), dict(sample.kwargs), spelling)


def _operator(info: Any, name: str) -> Operator:
    schemas = torch._C._jit_get_schemas_for_operator(f"aten::{info.name.replace('.', '_')}")
    parameters = {argument.name for schema in schemas for argument in schema.arguments}
    return Operator(
        name, info.name, sorted(map(name_of, info.supported_dtypes("cpu"))), functools.partial(_samples, info),
        takes_out=getattr(info, "supports_out", getattr(info, "supports_tensor_out", False)),
        ignores_input_at_beta_zero={"alpha", "beta"} <= parameters,
        addresses_storage="storage_offset" in parameters,
        trusts_arguments=info.name.startswith("_unsafe"),
        left_out=next((reason for pattern, reason in _UNDEFINED.items() if re.fullmatch(pattern, info.name)), ""))


def operators() -> list[Operator]:
    seen: collections.Counter[str] = collections.Counter()
    found = []
    for info in _DATABASE:
        name = ".".join(filter(None, (info.name, getattr(info, "variant_test_name", ""))))
        seen[name] += 1
        found.append(_operator(info, name if seen[name] == 1 else f"{name}.{seen[name]}"))
    return found

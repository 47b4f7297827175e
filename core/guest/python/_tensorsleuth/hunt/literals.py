"""Writes a call's arguments as Python source, and in short for a list of hits."""
from __future__ import annotations

import cmath
import math
import pickle
from typing import Any, Callable

import torch

from .calls import name_of
from .operands import Layout, Operand, counting, is_conjugate, strides_of, whole_storage
from .results import bits_of

_MOST_LISTED_VALUES = 100_000
_LONGEST_OUTLINE = 200


class Unwritable(Exception):
    """A value that no source gives."""


def _number(value: Any, dtype: Any = None) -> str:
    """With the fewest digits that give the same value in `dtype`."""
    if isinstance(value, complex):
        parts = [_number(part, dtype) for part in (value.real, value.imag)]
        return f"complex({', '.join(parts)})" if not cmath.isfinite(value) else repr(complex(*map(float, parts)))
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, float) and dtype is not None:
        for digits in range(1, 17):
            rounded = float(f"{value:.{digits}g}")
            if torch.tensor(rounded).new_tensor(rounded, dtype=dtype).item() == value:
                return repr(rounded)
    return repr(value)


def _nested(values: Any, dtype: Any) -> str:
    if not isinstance(values, list):
        return _number(values, dtype)
    return "[" + ", ".join(_nested(item, dtype) for item in values) + "]"


def _dtype_keyword(dtype: Any) -> str:
    return "" if dtype is torch.float32 else f", dtype={dtype}"


def _shape(shape: Any) -> str:
    return ", ".join(map(str, shape)) or "()"


def _pickled(value: Any) -> str:
    try:
        return f'__import__("pickle").loads({pickle.dumps(value)!r})'
    except Exception as error:
        raise Unwritable(f"an argument of type {type(value).__name__} cannot be written as source") from error


def _dense(values: Any) -> str:
    shape, dtype = tuple(values.shape), values.dtype
    values = torch.empty(shape, dtype=dtype).copy_(values)
    for name in ("zeros", "ones"):
        if bits_of(values) == bits_of(getattr(torch, name)(shape).to(dtype)):
            return f"torch.{name}({_shape(shape)}{_dtype_keyword(dtype)})"
    if values.numel() > 4 and bits_of(values) == bits_of(counting(shape, dtype)):
        return f"torch.arange({values.numel()}).reshape({_shape(shape)}).to({dtype})"
    if values.numel() > _MOST_LISTED_VALUES:
        raise Unwritable(f"it needs more than {_MOST_LISTED_VALUES} particular values")
    is_default = dtype in (torch.int64, torch.bool)
    return f"torch.tensor({_nested(values.tolist(), dtype)}{'' if is_default else _dtype_keyword(dtype)})"


def _sparse(tensor: Any) -> str:
    layout = name_of(tensor.layout)
    if layout == "sparse_coo":
        parts = (tensor._indices(), tensor._values())
    elif layout in ("sparse_csr", "sparse_bsr"):
        parts = (tensor.crow_indices(), tensor.col_indices(), tensor.values())  # type: ignore[assignment]
    else:
        return _pickled(tensor)
    return f"torch.{layout}_tensor({', '.join(map(_dense, parts))}, {tuple(tensor.shape)})"


def source_of_operand(operand: Operand) -> str:
    """Gives what `Operand.make` does."""
    values, shape, layout = operand.values, operand.shape, operand.layout
    if not operand.is_dense:
        return _sparse(values)
    if layout is Layout.EXPANDED and values is not None:
        return f"{_dense(values.flatten()[0])}.expand({_shape(shape)})"
    if layout is Layout.AS_GIVEN:
        view = f"{_dense(whole_storage(values))}.as_strided({shape}, {values.stride()}, {values.storage_offset()})"
        return view + (".conj()" if is_conjugate(values) else "")
    if layout is Layout.CONTIGUOUS:
        return f"torch.empty({_shape(shape)}{_dtype_keyword(operand.dtype)})" if values is None else _dense(values)
    room = f"torch.empty_strided({shape}, {strides_of(shape, layout)}{_dtype_keyword(operand.dtype)})"
    return room if values is None else f"{room}.copy_({_dense(values)})"


def _source(value: Any, name_operand: Callable[[Operand], str], name_other: Callable[[Any], str]) -> str:
    def source(item: Any) -> str:
        return _source(item, name_operand, name_other)

    if isinstance(value, Operand):
        return name_operand(value)
    if type(value) is list:
        return f"[{', '.join(map(source, value))}]"
    if type(value) in (tuple, torch.Size):
        return f"({', '.join(map(source, value))}{',' if len(value) == 1 else ''})"
    if type(value) is dict:
        return "{" + ", ".join(f"{source(key)}: {source(item)}" for key, item in value.items()) + "}"
    if type(value) in (float, complex):
        return _number(value)
    if value is None or value is ... or type(value) in (bool, int, str, bytes, slice, range):
        return repr(value)
    if isinstance(value, (torch.dtype, torch.layout, torch.memory_format)):
        return str(value)
    if isinstance(value, torch.Generator):
        return "torch.Generator().manual_seed(0)"
    return f"torch.device({str(value)!r})" if isinstance(value, torch.device) else name_other(value)


def argument_list(arguments: tuple[Any, ...], keywords: dict[str, Any], name_operand: Callable[[Operand], str],
                  name_other: Callable[[Any], str] = _pickled) -> list[str]:
    listed = [_source(value, name_operand, name_other) for value in arguments]
    for key, value in keywords.items():
        text = _source(value, name_operand, name_other)
        listed.append(f"{key}={text}" if key.isidentifier() else f"**{{{key!r}: {text}}}")
    return listed


def outline(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    """Such as "(<3x4>, <4x0, transposed>, beta=0)"."""
    def name_operand(operand: Operand) -> str:
        words = ["x".join(map(str, operand.shape)) or "scalar"]
        words += [] if operand.layout in (Layout.CONTIGUOUS, Layout.AS_GIVEN) else [operand.layout.value]
        return f"<{', '.join(words)}>"

    text = ", ".join(argument_list(arguments, keywords, name_operand, lambda other: type(other).__name__))
    return f"({text[:_LONGEST_OUTLINE]}{'...' if len(text) > _LONGEST_OUTLINE else ''})"

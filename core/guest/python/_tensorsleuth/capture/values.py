"""Reads the bits of a tensor or array where they lie. Kernels are avoided: they are what is under test."""
from __future__ import annotations

import contextlib
import ctypes
import math
import sys
from typing import Any, Iterator, Sequence

from ..pins.empty_tensors import is_recording_graph
from ..pins.stand_ins import has_address
from ..process import native
from ..wire import channel
from ..wire.events import Array, Description

_ZEROS = ctypes.create_string_buffer(16)
_X87_VALUE_BYTES = 10
# The metadata of a NumPy dtype whose bytes are our UTF-8 words for a frame's cells.
TEXT_MARK = {"tensorsleuth": "text"}


class Unreadable(Exception):
    """The value has elements, and they cannot be captured."""


def loaded(library: str, member: str) -> Any:
    """A member of a library that the script has finished importing, or None."""
    return getattr(sys.modules.get(library), member, None)


def is_instance(value: object, library: str, member: str) -> bool:
    kind = getattr(sys.modules.get(library), member, None)
    # Not isinstance, which would run the `__class__` property of a lazy proxy.
    return isinstance(kind, type) and issubclass(type(value), kind)


def is_tensor(value: object) -> bool:
    return is_instance(value, "torch", "Tensor")


def is_plain_tensor(value: object) -> bool:
    """Of no subclass that could see what is done with it."""
    kind = type(value)
    return kind is loaded("torch", "Tensor") or kind is loaded("torch.nn", "Parameter")


def is_placeholder(tensor: object) -> bool:
    """A tensor that only stands for one, as a lazy module's parameter does."""
    return type(tensor).__name__ in ("FakeTensor", "UninitializedParameter", "UninitializedBuffer")


def is_array(value: object) -> bool:
    return is_instance(value, "numpy", "ndarray") or is_instance(value, "numpy", "generic")


@contextlib.contextmanager
def plain_torch() -> Iterator[None]:
    """Hides our reading from subclasses and from dispatch modes."""
    guards = sys.modules["torch"]._C
    no_dispatch = getattr(guards, "_DisableTorchDispatch", contextlib.nullcontext)()
    # In torch 1.13 the guard holds from construction to destruction, and is no context manager.
    with guards.DisableTorchFunction(), no_dispatch if hasattr(no_dispatch, "__enter__") else contextlib.nullcontext():
        try:
            yield
        finally:
            del no_dispatch


def _check_size(size: int) -> None:
    if size > native.limits().gibibytes << 30:
        raise Unreadable(f"it is larger than the limit of {native.limits().gibibytes} GiB")


def _whole(shape: Sequence[int], values: Array, parts: dict[str, Array], layout: str = "strided",
           device: str = "cpu") -> Description:
    return {"shape": list(shape), "layout": layout, "device": device, "values": values, "parts": parts}


def storage_of(value: Any) -> int:
    """The address of a strided tensor's storage, which its views share; else 0."""
    if not is_tensor(value):
        return 0
    if is_plain_tensor(value):  # The guard would take longer than all the rest.
        return storage_of_plain(value)
    with plain_torch():
        return storage_of_plain(value)


def storage_of_plain(tensor: Any) -> int:
    if not has_address(tensor):
        return 0
    try:
        return int(tensor.data_ptr() - tensor.storage_offset() * tensor.element_size())
    except RuntimeError:
        return 0


def memory_of(value: Any) -> int:
    """The same for a NumPy array too."""
    if not is_instance(value, "numpy", "ndarray"):
        return storage_of(value)
    while is_instance(value.base, "numpy", "ndarray"):
        value = value.base
    return int(value.__array_interface__["data"][0])


class Reader:
    def __init__(self, folder: str | None) -> None:
        """Keeps the bytes in `folder`, or only hashes them if there is none."""
        self._folder = folder

    def describe(self, value: Any) -> Description | None:
        """None for a value without data, such as a meta tensor."""
        if not is_tensor(value):
            return self._array(value)
        if is_placeholder(value):
            return None
        try:
            with plain_torch():
                return self._tensor(sys.modules["torch"], value)
        except (RuntimeError, TypeError, NotImplementedError) as error:
            raise Unreadable(str(error).partition("\n")[0]) from error

    def describe_digest(self, digest: bytes) -> Description:
        holder = ctypes.create_string_buffer(digest, len(digest))
        return self.describe_buffer("digest", ctypes.addressof(holder), len(digest), [])

    def describe_buffer(self, dtype: str, address: int, width: int, shape: Sequence[int]) -> Description:
        strides = [width * math.prod(shape[axis + 1:]) for axis in range(len(shape))]
        return _whole(shape, self._dense(dtype, address, width, shape, strides), {})

    def _dense(self, dtype: str, address: int, width: int, shape: Sequence[int], strides: Sequence[int]) -> Array:
        _check_size(math.prod(shape) * width)
        if not address and math.prod(shape):
            raise Unreadable("it has no storage of its own")
        try:
            digest, undefined = native.store(address, width, shape, strides, self._folder)
        except OSError as error:
            channel.fail(str(error.strerror))
        return {"dtype": dtype, "width": width, "shape": list(shape), "digest": digest, "undefined": undefined}

    def _tensor(self, torch: Any, tensor: Any) -> Description | None:
        device = tensor.device.type
        if device == "meta":
            return None
        tensor = tensor.detach()
        layout = str(tensor.layout).rpartition(".")[2]
        parts = {}
        if layout == "sparse_coo":
            parts["indices"], stored = tensor._indices(), tensor._values()
        elif layout in ("sparse_csr", "sparse_bsr"):
            parts = {"compressed_indices": tensor.crow_indices(), "plain_indices": tensor.col_indices()}
            stored = tensor.values()
        elif layout in ("sparse_csc", "sparse_bsc"):
            parts = {"compressed_indices": tensor.ccol_indices(), "plain_indices": tensor.row_indices()}
            stored = tensor.values()
        else:
            stored = tensor if layout == "strided" else tensor.to_dense()
            layout = "strided"
            if tensor.is_quantized and tensor.qscheme() == torch.per_tensor_affine:
                parts["quantizer"] = torch.tensor([tensor.q_scale(), tensor.q_zero_point()], dtype=torch.float64)
            elif tensor.is_quantized:
                parts = {"scales": tensor.q_per_channel_scales(), "zero_points": tensor.q_per_channel_zero_points()}
            if str(tensor.dtype) in ("torch.quint4x2", "torch.quint2x4"):
                stored = tensor = tensor.int_repr()  # Several elements share a byte.
        described = {name: self._strided(part) for name, part in parts.items()}
        return _whole(tensor.shape, self._strided(stored), described, layout, device)

    def _strided(self, tensor: Any) -> Array:
        if tensor.device.type != "cpu":
            _check_size(tensor.numel() * tensor.element_size())
            if is_recording_graph(tensor):
                raise Unreadable("a CUDA graph is being recorded, so it has no values yet")
            tensor = tensor.cpu()
        # These views keep a flag in place of changed bits.
        if hasattr(tensor, "resolve_neg") and (tensor.is_conj() or tensor.is_neg()):
            tensor = tensor.resolve_conj().resolve_neg()
        dtype, width = str(tensor.dtype).rpartition(".")[2], tensor.element_size()
        if hasattr(tensor, "_is_zerotensor") and tensor._is_zerotensor():
            return self._dense(dtype, ctypes.addressof(_ZEROS), width, tensor.shape, [0] * tensor.dim())
        strides = [stride * width for stride in tensor.stride()]
        return self._dense(dtype, tensor.data_ptr(), width, tensor.shape, strides)

    def _array(self, value: Any) -> Description | None:
        numpy = sys.modules["numpy"]
        array = numpy.asarray(value)
        if array.dtype.hasobject or not array.dtype.itemsize:
            return None
        parts = {}
        if is_instance(value, "numpy.ma", "MaskedArray"):
            # What lies under the mask is no part of the value.
            parts["mask"] = numpy.ma.getmaskarray(value)
            array = numpy.where(parts["mask"], numpy.zeros((), array.dtype), array)
        if not array.dtype.isnative:
            array = array.astype(array.dtype.newbyteorder("="))
        if array.dtype.char in "gG" and numpy.finfo(array.dtype).nmant == 63:
            # An x87 long double has padding that nothing ever writes.
            array = array.copy(order="C")
            padded = array.reshape(-1).view("uint8").reshape(-1, numpy.dtype("g").itemsize)
            padded[:, _X87_VALUE_BYTES:] = 0
        described = {name: self._plain_array(part) for name, part in parts.items()}
        return _whole(array.shape, self._plain_array(array), described)

    def _plain_array(self, array: Any) -> Array:
        address = array.__array_interface__["data"][0]
        dtype = "object" if array.dtype.metadata == TEXT_MARK else array.dtype.name
        return self._dense(dtype, address, array.dtype.itemsize, array.shape, array.strides)

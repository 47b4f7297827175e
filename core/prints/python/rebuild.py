"""Makes a tensor or an array of captured bytes, bit for bit and without running a kernel on them."""
from __future__ import annotations

import ctypes
import functools
import math
import mmap
import os
from typing import Any, Dict

Description = Dict[str, Any]


class Missing(Exception):
    """This library, in this version, has no way to print the value."""


@functools.lru_cache(maxsize=None)
def _request_bytes() -> memoryview:
    """Each request is served by a new child."""
    with open("bytes", "rb") as file:
        size = os.fstat(file.fileno()).st_size
        return memoryview(mmap.mmap(file.fileno(), size, access=mmap.ACCESS_COPY) if size else bytearray())


def _contents(array: Description) -> memoryview:
    begin, end = array["bytes"]
    return _request_bytes()[begin:end]


def _dense(torch: Any, array: Description, name: str = "") -> Any:
    name = name or array["dtype"]
    dtype = getattr(torch, name, None)
    if not isinstance(dtype, torch.dtype):
        raise Missing(f"this torch has no {name}")
    tensor = torch.empty(array["shape"], dtype=dtype)
    contents = _contents(array)
    if tensor.numel() * tensor.element_size() != len(contents):
        raise Missing(f"this torch's {name} has another size")
    if len(contents):
        ctypes.memmove(tensor.data_ptr(), (ctypes.c_char * len(contents)).from_buffer(contents), len(contents))
    return tensor


def _sparse(torch: Any, value: Description) -> Any:
    """Unchecked, because a malformed tensor is printed too."""
    layout, shape = value["layout"], value["shape"]
    parts = {name: _dense(torch, part) for name, part in value["parts"].items()}
    values = _dense(torch, value["values"])
    if layout == "sparse_coo":
        make = getattr(torch, "_sparse_coo_tensor_unsafe", torch.sparse_coo_tensor)
        return make(parts["indices"], values, shape, dtype=values.dtype)
    arguments = (parts["compressed_indices"], parts["plain_indices"], values, shape)
    for name in (f"_{layout}_tensor_unsafe", f"{layout}_tensor"):
        if hasattr(torch, name):
            return getattr(torch, name)(*arguments, dtype=values.dtype)
    raise Missing(f"this torch has no {layout}")


def as_tensor(torch: Any, value: Description) -> Any:
    if value["layout"] != "strided":
        return _sparse(torch, value)
    if "quantizer" in value["parts"]:
        scale, zero_point = _dense(torch, value["parts"]["quantizer"]).tolist()
        integers = _dense(torch, value["values"], value["values"]["dtype"].lstrip("q"))
        return torch._make_per_tensor_quantized_tensor(integers, scale, int(zero_point))
    if value["parts"] or value["values"]["dtype"].startswith("q"):
        raise Missing("masked arrays, and tensors quantized by channel, are not rebuilt in torch")
    return _dense(torch, value["values"])


def _array(numpy: Any, array: Description) -> Any:
    try:
        dtype = numpy.dtype(array["dtype"])
    except TypeError:
        raise Missing(f"NumPy has no {array['dtype']}") from None
    contents = _contents(array)
    # Bytes from a file must never be taken for pointers to objects.
    if dtype.hasobject or dtype.kind not in "biufcmM" or dtype.itemsize * math.prod(array["shape"]) != len(contents):
        raise Missing(f"arrays of {array['dtype']} are not rebuilt")
    return numpy.ndarray(array["shape"], dtype, contents)


def as_array(numpy: Any, value: Description) -> Any:
    if value["layout"] != "strided":
        raise Missing("NumPy has no sparse arrays")
    array = _array(numpy, value["values"])
    return numpy.ma.array(array, mask=_array(numpy, value["parts"]["mask"])) if "mask" in value["parts"] else array

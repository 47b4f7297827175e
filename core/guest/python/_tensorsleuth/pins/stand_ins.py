"""Stands in for the three operators through which torch hands out unwritten memory, on every device.

They are replaced at the dispatcher's last stop before a device's kernel. So the stand-ins see calls from C++ and under
`inference_mode`, and none of the tensors that a compiler only traces. A dispatch mode would switch `torch.compile` off.
"""
from __future__ import annotations

import ctypes
import functools
import sys
import warnings
from typing import Any, Callable

from ..process import native
from ..process.import_hooks import when_imported

# Is given a tensor, and how many of its bytes are older than the call.
Listener = Callable[[Any, int], None]

# Our allocator may serve these. Another device's kernel may keep the values in a CPU tensor, which is not to be filled.
_OWNABLE = ("cpu", "cuda")
_KEY_PREFIXES = {"strided": "", "sparse_coo": "Sparse", "_mkldnn": "Mkldnn"}
_QUANTIZED = ("torch.qint", "torch.quint")

_holding_gil = ctypes.PyDLL(None)
# Its kernels last as long as it does.
_library: Any = None
_set_frame_hook: Callable[[Any], Any] | None = None


def has_address(tensor: Any) -> bool:
    """Asking one of the others for it may crash torch."""
    return tensor.device.type not in ("lazy", "xla")


def storage_of(tensor: Any) -> Any:
    """None on a device whose tensors have no address."""
    if not has_address(tensor):
        return None
    try:
        storage = tensor.untyped_storage() if hasattr(tensor, "untyped_storage") else tensor.storage().untyped()
        return storage if storage.data_ptr() or not storage.nbytes() else None
    except RuntimeError:
        return None


def bytes_of(tensor: Any) -> int:
    storage = storage_of(tensor)
    return int(tensor.numel() * tensor.element_size() if storage is None else storage.nbytes())


@functools.lru_cache(maxsize=None)
def _key_for(device: str, layout: Any, dtype: Any) -> Any:
    """As c10::computeDispatchKey does."""
    core = sys.modules["torch"]._C
    prefix = _KEY_PREFIXES.get(str(layout or "strided").rpartition(".")[2], "SparseCsr")
    if not prefix and str(dtype).startswith(_QUANTIZED):
        prefix = "Quantized"
    if hasattr(core, "_dispatch_key_for_device"):
        backend = core._dispatch_key_for_device(device)
    else:
        backend = device.upper() if len(device) <= 4 and device not in ("lazy", "meta") else device.capitalize()
    return core._dispatch_key_parse(prefix + backend)


def _make(operator: Any, listener: Listener, *sizes: Any, **options: Any) -> Any:
    device = options["device"].type if options.get("device") is not None else "cpu"
    key = _key_for(device, options.get("layout"), options.get("dtype"))
    if device in _OWNABLE:
        tensor = operator._op_dk(key, *sizes, **options)
    else:
        with native.heap_paused():
            tensor = operator._op_dk(key, *sizes, **options)
    if device != "meta":
        listener(tensor, 0)
    return tensor


def _resize(operator: Any, listener: Listener, tensor: Any, *sizes: Any, **options: Any) -> Any:
    torch = sys.modules["torch"]
    later = torch._C._dispatch_keyset_full_after(torch._C._dispatch_key_parse("BackendSelect"))
    key = (torch._C._dispatch_keys(tensor) & later).highestPriorityTypeId()
    has_values = not tensor.is_meta and tensor.layout is torch.strided
    old_bytes = bytes_of(tensor) if has_values else 0
    result = operator._op_dk(key, tensor, *sizes, **options)
    if has_values:
        listener(tensor, old_bytes)
    return result


def _construct(original: Callable[..., Any], kind: type, *arguments: Any, **keywords: Any) -> Any:
    """What a stand-in returns has a Python object already, and `Tensor(...)` or a subclass may refuse it for that."""
    try:
        return original(kind, *arguments, **keywords)
    except RuntimeError as error:
        if "already associated to a python object" not in str(error):
            raise
    torch = sys.modules["torch"]
    return torch.Tensor._make_subclass(kind, torch.empty(0).new(*arguments, **keywords))


def _unseen(work: Callable[..., Any], is_dispatched: bool) -> Callable[..., Any]:
    """Hides it from Dynamo, from `__torch_function__`, and from recorded stacks."""
    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        set_hook = _set_frame_hook
        hook = set_hook(None) if set_hook else None
        if is_dispatched:
            _holding_gil.tensorsleuth_heap_enter_stand_in()
        try:
            with sys.modules["torch"]._C.DisableTorchFunction():
                return work(*arguments, **keywords)
        finally:
            if is_dispatched:
                _holding_gil.tensorsleuth_heap_leave_stand_in()
            if set_hook:
                set_hook(hook)

    return stand_in


def _join_compiler(listener: Listener, dynamo: Any) -> None:
    global _set_frame_hook
    compiled = sys.modules["torch"]._C._dynamo
    _set_frame_hook = compiled.eval_frame.set_eval_frame
    dynamo.eval_frame.skip_code(_unseen(bool, False).__code__)

    def make(original: Callable[..., Any], *arguments: Any) -> Any:
        tensor = original(*arguments)
        listener(tensor, 0)
        return tensor

    # Inductor's generated code gets its buffers from these, which bypass the dispatcher.
    for name in [name for name in dir(compiled.guards) if name.startswith("_empty_strided_")]:
        setattr(compiled.guards, name, _unseen(functools.partial(make, getattr(compiled.guards, name)), False))


def are_possible(torch: Any) -> bool:
    """From torch 1.13 on."""
    return hasattr(torch._C, "_dispatch_keyset_full_after")


@native.heap_paused()
def install(torch: Any, listener: Listener) -> None:
    """`empty_like`, `new_empty`, `Tensor(n)` and the like end in these three."""
    global _library
    if _library is not None or not are_possible(torch):
        return
    _library, aten = torch.library.Library("aten", "IMPL"), torch.ops.aten
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That a kernel is replaced.
        for name, work in (("empty.memory_format", functools.partial(_make, aten.empty.memory_format, listener)),
                           ("empty_strided", functools.partial(_make, aten.empty_strided.default, listener)),
                           ("resize_", functools.partial(_resize, aten.resize_.default, listener))):
            _library.impl(name, _unseen(work, True), "BackendSelect")
    torch.Tensor.__new__ = staticmethod(_unseen(functools.partial(_construct, torch.Tensor.__new__), False))
    when_imported("torch._dynamo", functools.partial(_join_compiler, listener))

"""The real printers. Each takes a described value and the options, and gives the text."""
from __future__ import annotations

import contextlib
import ctypes
import functools
import io
import os
import sys
import tempfile
from typing import Any, Callable, Dict

from rebuild import Description, Missing, as_array, as_tensor

Options = Dict[str, Any]

# at::print(std::ostream&, const at::Tensor&, long), and the width that operator<< gives it.
_PRINT_SYMBOL = "_ZN2at5printERSoRKNS_6TensorEl"
_OPERATOR_WIDTH = 80


class Thrown(Exception):
    """A C++ exception."""


def _written_by(action: Callable[[], object]) -> str:
    """What goes to standard output, through Python or past it."""
    with tempfile.TemporaryFile(dir=os.curdir) as file, contextlib.redirect_stdout(io.StringIO()) as stream:
        os.dup2(file.fileno(), 1)
        try:
            action()
        finally:
            ctypes.CDLL(None).fflush(None)
        file.seek(0)
        return stream.getvalue() + file.read().decode(errors="replace")


def eager(value: Description, options: Options) -> str:
    torch = sys.modules["torch"]
    torch.set_printoptions(**options)
    return str(as_tensor(torch, value))


@functools.lru_cache(maxsize=None)
def _scripted_print() -> Any:
    return sys.modules["torch"].jit.CompilationUnit("def show(value: Tensor):\n    print(value)\n")


def torchscript(value: Description, options: Options) -> str:
    torch = sys.modules["torch"]
    if not hasattr(getattr(torch, "jit", None), "CompilationUnit"):
        raise Missing("this torch has no TorchScript")
    tensor = as_tensor(torch, value)
    return _written_by(lambda: _scripted_print().show(tensor)).rstrip("\n")


@functools.lru_cache(maxsize=None)
def _libtorch_print() -> Callable[[int, int], bytes | None]:
    """Looks through torch's own extension module, so that it finds the very libtorch that is loaded."""
    try:
        libtorch = ctypes.CDLL(sys.modules["torch"]._C.__file__)
        printer, output = (ctypes.cast(libtorch[name], ctypes.c_void_p) for name in (_PRINT_SYMBOL, "_ZSt4cout"))
        call = ctypes.CDLL(os.environ["TENSORSLEUTH_CATCHER"]).tensorsleuth_print
    except (AttributeError, OSError) as error:
        raise Missing(f"this libtorch's printer cannot be called: {error}") from None
    call.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64]
    call.restype = ctypes.c_char_p
    return functools.partial(call, printer, output)


def cpp(value: Description, options: Options) -> str:
    tensor = as_tensor(sys.modules["torch"], value)

    def show() -> None:
        message = _libtorch_print()(tensor._cdata, options.get("linewidth", _OPERATOR_WIDTH))
        if message is not None:
            raise Thrown(message.decode(errors="replace").partition("\n")[0])

    return _written_by(show)


def _numpy_printer(convert: Callable[[object], str]) -> Callable[[Description, Options], str]:
    def printer(value: Description, options: Options) -> str:
        numpy = sys.modules["numpy"]
        own = {name: setting for name, setting in options.items() if name != "sci_mode"}
        with numpy.printoptions(**own, suppress=options.get("sci_mode") is False):
            return convert(as_array(numpy, value))

    return printer


# By key: the library that each needs, and the printer.
PRINTERS: dict[str, tuple[str, Callable[[Description, Options], str]]] = {
    "eager": ("torch", eager),
    "torchscript": ("torch", torchscript),
    "cpp": ("torch", cpp),
    "numpy": ("numpy", _numpy_printer(str)),
    "numpy-repr": ("numpy", _numpy_printer(repr)),
}

"""Sets how many threads torch, OpenMP, BLAS and other native pools use. Python's own pools keep their size."""
from __future__ import annotations

import ctypes
import functools
import os
import sys
from typing import Any

from ..process.import_hooks import series_of, when_imported
from ..wire import events
from . import numba_pool

_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
# Each is read when its pool starts. rayon is the pool of tokenizers and other libraries in Rust.
_VARIABLES_OF_OTHERS = ("BLIS_NUM_THREADS", "NUMEXPR_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS",
                        "OPENCV_FOR_THREADS_NUM", "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS", "TF_NUM_INTRAOP_THREADS",
                        "TF_NUM_INTEROP_THREADS")
# By the module that brings them. These have no switch that holds for the whole process.
_FIXED_POOLS = {"jax": "XLA", "onnxruntime": "ONNX Runtime", "openvino": "OpenVINO", "duckdb": "DuckDB",
                "taichi": "Taichi"}
_LIBRARY_NAMES = ("blas", "mkl_rt", "mkl_intel", "omp", "torch_cpu")
_SETTERS = (
    "openblas_set_num_threads", "openblas_set_num_threads64_",
    "scipy_openblas_set_num_threads", "scipy_openblas_set_num_threads64_",
    "MKL_Set_Num_Threads", "omp_set_num_threads",
)
# torch sets this count too, and it wins over MKL's global one.
_SETTER_OF_THIS_THREAD = "MKL_Set_Num_Threads_Local"


def _loaded_setters(names: tuple[str, ...]) -> list[Any]:
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        paths = {line[line.index("/"):].rstrip("\n") for line in maps if "/" in line and ".so" in line}
    setters = []
    for path in sorted(paths):
        if not any(name in os.path.basename(path) for name in _LIBRARY_NAMES):
            continue
        try:
            library = ctypes.CDLL(path, mode=os.RTLD_NOLOAD | os.RTLD_LAZY)
        except OSError:
            continue
        setters += [getattr(library, name) for name in names if hasattr(library, name)]
    return setters


class Switch:
    """Changes the count between one operator and the next."""

    def __init__(self) -> None:
        self._setters = _loaded_setters((*_SETTERS, _SETTER_OF_THIS_THREAD))

    def quickly(self, count: int) -> None:
        """Leaves out torch's own pools, which take long to rebuild."""
        for setter in self._setters:
            setter(count)

    def wholly(self, count: int) -> None:
        sys.modules["torch"]._C.set_num_threads(count)
        self.quickly(count)


def pin(count: int) -> None:
    """A script may ask for a count of its own. It gets it, unless this run is pinned to one thread."""
    for variable in (*_VARIABLES, *_VARIABLES_OF_OTHERS):
        os.environ[variable] = str(count)
    numba_pool.pin(count)
    if "numexpr" in sys.modules:  # pandas imports it, perhaps in the fork server.
        sys.modules["numexpr"].set_num_threads(count)
    for module in _FIXED_POOLS:
        when_imported(module, lambda library: events.unvaried_pool(_FIXED_POOLS[library.__name__]))

    def wanted() -> tuple[int, bool]:
        asked = [os.environ.get(variable, "") for variable in _VARIABLES]
        own = next((int(text) for text in asked if text.isdigit() and int(text) not in (0, count)), None)
        return own if own and count > 1 else count, own is not None

    def pin_numpy(_: Any) -> None:
        threads, script_asked = wanted()
        if threads > 1 or script_asked:
            for setter in _loaded_setters(_SETTERS):
                setter(threads)

    def pin_torch(torch: Any) -> None:
        set_threads = torch.set_num_threads

        @functools.wraps(set_threads)
        def set_num_threads(asked: int) -> None:
            set_threads(asked if count > 1 else min(asked, 1))

        torch.get_num_threads()  # The first call would undo what OpenMP is told.
        pin_numpy(None)
        # Only if need be: it starts a thread pool, on which the DataLoader workers of torch 1.8 crash.
        if series_of(torch) > (1, 8) or torch.get_num_threads() != wanted()[0]:
            set_threads(wanted()[0])
        torch.set_num_threads = set_num_threads

    when_imported("numpy", pin_numpy)
    when_imported("torch", pin_torch)

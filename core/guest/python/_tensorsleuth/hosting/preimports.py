"""Imports a library in the fork server, and tells whether runs that are forked after that are still the script's."""
from __future__ import annotations

import contextlib
import importlib
import importlib.util
import os
import random
import sys
from typing import Any, Callable, NoReturn

from ..survey.imports import LIBRARIES_WITH_POOLS, TENSOR_LIBRARIES

_DEVICES = ("/dev/nvidia", "/dev/kfd", "/dev/dri/", "/dev/dxg", "/dev/accel")
# All that these write or start as they are imported serves their own caches.
_KNOWN_LIBRARIES = {"scipy", "pandas", "sklearn", "matplotlib", "PIL", "sympy", "networkx", "einops", "torchvision",
                    "torchaudio", "transformers", "pytest", "lightning", "pytorch_lightning", "torchmetrics", "timm",
                    "_tensorsleuth", *TENSOR_LIBRARIES}
_ACTS = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.symlink", "os.link", "os.system",
         "os.fork", "subprocess.Popen", "socket.bind", "socket.connect"}


def _count_open_devices() -> int:
    """A GPU's driver opens its device as it starts, and does not work in a child that is forked after that."""
    count = 0
    for descriptor in os.listdir("/proc/self/fd"):
        with contextlib.suppress(OSError):
            count += os.readlink(f"/proc/self/fd/{descriptor}").startswith(_DEVICES)
    return count


def _random_states() -> dict[str, object]:
    """A run seeds the generators when it starts, and so would undo a library's own seeding."""
    states: dict[str, object] = {"random": random.getstate()}
    if "numpy.random" in sys.modules:
        states["numpy"] = repr(sys.modules["numpy.random"].get_state()[1:3])
    if "torch" in sys.modules:
        states["torch"] = sys.modules["torch"].initial_seed()
    return states


def _count_compiled() -> int:
    """What is compiled before a run starts could not be held against its original."""
    backends = getattr(sys.modules.get("torch._dynamo.eval_frame"), "cached_backends", ())
    scripted = getattr(sys.modules.get("torch.jit._state"), "_jit_caching_layer", ())
    return len(backends) + len(scripted)


def _is_on_behalf_of_known_library() -> bool:
    frame: Any = sys._getframe(2)
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame is not None and str(frame.f_globals.get("__name__")).partition(".")[0] in _KNOWN_LIBRARIES


class Preimports:
    def __init__(self, give_up: Callable[[str], NoReturn]) -> None:
        self._give_up = give_up
        self._stranger = ""
        self._is_watching = False

    def _watch(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Nothing protects the user's files here, so the import ends before it can touch one."""
        if not self._stranger or not (event in _ACTS or (event == "open" and arguments[2] & os.O_ACCMODE)):
            return
        is_bytecode = bool(arguments) and ("__pycache__" in str(arguments[0]) or isinstance(arguments[0], int))
        if not is_bytecode and not _is_on_behalf_of_known_library():
            self._give_up(self._stranger)

    def _import_stranger(self, name: str) -> bool:
        if not self._is_watching:
            self._is_watching = True
            sys.addaudithook(self._watch)
        pools, states, compiled = LIBRARIES_WITH_POOLS & sys.modules.keys(), _random_states(), _count_compiled()
        self._stranger = name
        importlib.import_module(name)
        self._stranger = ""
        return (pools == LIBRARIES_WITH_POOLS & sys.modules.keys() and states.items() <= _random_states().items()
                and compiled == _count_compiled())

    def _imports_safely(self, name: str) -> bool:
        threads, devices = len(os.listdir("/proc/self/task")), _count_open_devices()
        if name in TENSOR_LIBRARIES:
            importlib.import_module(name)
            return _count_open_devices() == devices
        try:
            if name.partition(".")[0] not in _KNOWN_LIBRARIES:
                if not self._import_stranger(name):
                    return False
            elif importlib.util.find_spec(name):
                importlib.import_module(name)
        except (Exception, SystemExit):  # If the script does need it, each run raises this at the right line.
            return False
        return len(os.listdir("/proc/self/task")) <= threads and _count_open_devices() == devices

    def add(self, name: str) -> None:
        if not self._imports_safely(name):
            self._give_up(name)

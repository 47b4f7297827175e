"""Knows where each library has its cache, and in which calls it fills it."""
from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
from typing import Any, Callable, ContextManager, Iterator, Mapping

from ..compiled import inductor
from ..process import native, user_code
from ..process.import_hooks import when_imported
from . import extensions
from .cache_store import CacheStore
from .untested import compiling, torch_compiling

Arguments = Mapping[str, Any]


def _surround(module: Any, name: str, context: Callable[[Arguments], ContextManager[None]]) -> None:
    """Also where the function has been imported by name. Versions that lack it are left alone."""
    function = vars(module).get(name)
    if function is None:
        return

    @functools.wraps(function)
    def surrounded(*arguments: Any, **keywords: Any) -> Any:
        with context({**dict(zip(inspect.signature(function).parameters, arguments)), **keywords}):
            return function(*arguments, **keywords)

    for each in list(sys.modules.values()):
        # Not `vars`, which makes a lazy module load itself.
        variables = object.__getattribute__(each, "__dict__") if issubclass(type(each), type(sys)) else {}
        if variables.get(name) is function:
            variables[name] = surrounded


def _dynamo(store: CacheStore, convert_frame: Any) -> None:
    """It reads the clock and lists folders, which is none of the script's doing."""
    _surround(convert_frame, "_compile", lambda _: torch_compiling(store.run_folder))


def _inductor(store: CacheStore, module: Any) -> None:
    @contextlib.contextmanager
    def context(_: Arguments) -> Iterator[None]:
        paths = sys.modules.get("torch._inductor.runtime.cache_dir_utils") or sys.modules["torch._inductor.codecache"]
        with contextlib.ExitStack() as stack:
            stack.enter_context(compiling())
            stack.enter_context(torch_compiling(store.run_folder))
            # Precompiled headers go to the default folder in any case.
            for name in filter(vars(paths).get, ("cache_dir", "default_cache_dir")):
                user_code.declare_generated(getattr(paths, name)())
                stack.enter_context(store.using(getattr(paths, name)()))
            yield

    inductor.serve_any_thread_count()
    # The backward graph is compiled when it is first needed, by one of the last two.
    for name in ("compile_fx", "_compile_fx_inner", "fx_codegen_and_compile"):
        _surround(module, name, context)
    # A hash of all torch's sources, which it remembers. The fork server can take it for every run.
    getattr(sys.modules["torch._inductor.codecache"], "torch_key", str)()


def _inductors_trials(store: CacheStore, module: Any) -> None:
    """It tries each instruction set in a Python that imports torch, and most versions do not keep the answer."""
    if not hasattr(module.VecISA, "check_build"):
        return
    check_build = module.VecISA.check_build

    def remembered(instructions: Any, code: str) -> bool:
        question = f"{instructions.build_arch_flags()} {module.config.cpp.cxx} {code}"
        return store.answer_once(question, functools.partial(check_build, instructions, code))

    module.VecISA.check_build = remembered


def _triton(store: CacheStore, module: Any) -> None:
    @contextlib.contextmanager
    def context(_: Arguments) -> Iterator[None]:
        default = os.path.join(os.environ.get("TRITON_HOME", "~"), ".triton", "cache")
        with compiling(), store.using(os.environ.get("TRITON_CACHE_DIR") or default):
            yield

    for name in ("compile", "compile_module_from_src"):
        _surround(module, name, context)


def _numba(store: CacheStore, caching: Any) -> None:
    """Numba holds one lock for as long as it compiles, loads or saves anything."""
    lock = type(sys.modules["numba.core.compiler_lock"].global_compiler_lock)
    acquire, release, load = lock.acquire, lock.release, caching.Cache.load_overload
    holds: list[contextlib.ExitStack] = []

    def acquire_and_pause(self: Any) -> None:
        acquire(self)
        holds.append(contextlib.ExitStack())
        holds[-1].enter_context(native.heap_paused())

    def resume_and_release(self: Any) -> None:
        try:
            holds.pop().close()
        finally:
            release(self)

    def load_kept(self: Any, *arguments: Any, **keywords: Any) -> Any:
        if holds:
            holds[-1].enter_context(store.using(self.cache_path))
        return load(self, *arguments, **keywords)

    lock.acquire, lock.release, caching.Cache.load_overload = acquire_and_pause, resume_and_release, load_kept


def _matplotlib(store: CacheStore, _: Any) -> None:
    """Its list of fonts is read or made as `font_manager` is imported, so this is called before that and after."""
    with store.using(sys.modules["matplotlib"].get_cachedir()):
        pass


def _model_hub(store: CacheStore, module: Any) -> None:
    @contextlib.contextmanager
    def context(arguments: Arguments) -> Iterator[None]:
        settings = vars(sys.modules["huggingface_hub.constants"])
        for bookkeeping in settings.keys() & {"HF_XET_CACHE", "AGENT_HARNESSES_PATH"}:
            store.set_aside(settings[bookkeeping])
        # Only the model's own folder is a cache: the script may use the one above for more.
        root = arguments.get("cache_dir") or settings.get("HF_HUB_CACHE") or settings["HUGGINGFACE_HUB_CACHE"]
        name = f"{arguments.get('repo_type') or 'model'}s--{str(arguments.get('repo_id')).replace('/', '--')}"
        with native.heap_paused(), store.using(os.path.join(root, name)):
            yield

    for name in ("hf_hub_download", "snapshot_download"):
        _surround(module, name, context)


def _torch_hub(store: CacheStore, hub: Any) -> None:
    _surround(hub, "load_state_dict_from_url", lambda _: store.using(os.path.join(hub.get_dir(), "checkpoints")))


_LIBRARIES: dict[str, Callable[[CacheStore, Any], None]] = {
    "torch._dynamo.convert_frame": _dynamo,
    "torch._inductor.compile_fx": _inductor,
    "torch._inductor.codecache": lambda _, module: inductor.adapt_caches(module),
    "torch._functorch._aot_autograd.autograd_cache": lambda _, module: inductor.keep_graphs_apart(module),
    "torch._inductor.cpu_vec_isa": _inductors_trials,
    "torch.utils.cpp_extension": extensions.share_builds,
    "torch.hub": _torch_hub,
    "triton.compiler.compiler": _triton,
    "triton.runtime.build": _triton,
    "numba.core.caching": _numba,
    "matplotlib": _matplotlib,
    "matplotlib.font_manager": _matplotlib,
    "huggingface_hub.file_download": _model_hub,
    "huggingface_hub._snapshot_download": _model_hub,
}


@functools.lru_cache(maxsize=None)
def adapt_libraries() -> CacheStore:
    """Best done before the fork: it reads every module, whose pages each run would have to copy."""
    store = CacheStore(os.environ["TENSORSLEUTH_WORKSPACE"])
    with native.heap_paused():
        for name, adapt in _LIBRARIES.items():
            when_imported(name, functools.partial(adapt, store))
    return store


def keep(run_folder: str) -> None:
    adapt_libraries().run_folder = run_folder

"""Makes Inductor compile once for a whole search, and tell which of the user's lines its code stands for."""
from __future__ import annotations

import builtins
import functools
import os
import re
import sys
from typing import Any

from ..process.import_hooks import when_imported
from ..wire.events import NOWHERE, Place
from . import lines


def keep_graphs_apart(module: Any) -> None:
    """The key of a cached graph leaves out some of what it depends on, such as a custom operator's schema.

    A folder that the user's own cache lacks holds only the graphs of this search. Kernels are still shared, since
    their key is their source.
    """
    for name in ("FxGraphCache", "AOTAutogradCache"):
        cache = vars(module).get(name)
        if cache is not None and cache.__module__ == module.__name__ and hasattr(cache, "_get_tmp_dir"):
            cache._get_tmp_dir = staticmethod(functools.partial(_folder_beside, cache._get_tmp_dir))


def _folder_beside(usual_folder: Any) -> str:
    return f"{usual_folder()}-of-one-search"


def serve_any_thread_count() -> None:
    """Loops are made parallel as they would be at home, and take their number of threads when they run."""
    settings = sys.modules["torch._inductor.config"].cpp
    if settings.threads < 1 and not settings.dynamic_threads:
        settings.threads, settings.dynamic_threads = max(2, len(os.sched_getaffinity(0))), True
        when_imported("torch._inductor.codegen.cpp", _choose_loops_as_at_home)


def _choose_loops_as_at_home(codegen: Any) -> None:
    decide = codegen.CppKernel.decide_parallel_depth

    def decide_as_at_home(*arguments: Any) -> Any:
        # Else even the smallest loop would be made parallel.
        with codegen.config.patch({"cpp.dynamic_threads": False}):
            return decide(*arguments)

    codegen.CppKernel.decide_parallel_depth = decide_as_at_home


def _line_of_buffer(graph: Any, name: str) -> Place:
    buffer = graph.name_to_buffer.get(name)
    nodes = [getattr(buffer, "origin_node", None), *sorted(getattr(buffer, "origins", ()), reverse=True)]
    return next((place for place in map(lines.line_of, nodes) if place != NOWHERE), NOWHERE)


def align_scratch_arrays(source: str) -> str:
    """Aligned as tensors are, a kernel's own arrays get moats. Else running past one would wreck the heap."""
    aligned = r"[](size_t count) { return std::unique_ptr<\1[]>(new (std::align_val_t(64)) \1[count]()); }("
    return re.sub(r"std::make_unique<([\w:]+) ?\[\]>\(", aligned, source)


def order_atomic_sums(source: str) -> tuple[str, set[str]]:
    """Holds the C++ kernels that add with atomics to one thread, and also returns their names.

    Any order of such a sum is right, and its noise would be taken for a race in all that follows from it.
    """
    names = set()

    def ordered(kernel: re.Match[str]) -> str:
        if "atomic_add" not in kernel[0] or "#pragma omp parallel" not in kernel[0]:
            return kernel[0]
        names.add(kernel[1])
        return re.sub(r"#pragma omp parallel( num_threads\(\w+\))?", "#pragma omp parallel num_threads(1)", kernel[0])

    return re.sub(r"(?ms)^(cpp_\w+) = async_compile\.cpp.*?^'''\)", ordered, source), names


def adapt_caches(codecache: Any) -> None:
    keep_graphs_apart(codecache)
    setattr(builtins, lines.HOOK_NAME, lines.caller_at)
    write = codecache.PyCodeCache.write

    def write_marked(source: str, *arguments: Any, **keywords: Any) -> Any:
        graph = sys.modules["torch._inductor.virtualized"].V.graph
        if hasattr(graph, "name_to_buffer"):
            source, atomic_kernels = order_atomic_sums(align_scratch_arrays(source))
            source = lines.mark_calls(source, functools.partial(_line_of_buffer, graph), atomic_kernels)
        return write(source, *arguments, **keywords)

    codecache.PyCodeCache.write = staticmethod(write_marked)

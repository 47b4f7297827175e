"""Has `torch.utils.cpp_extension` build once for all runs. Left alone, each would build into its own files."""
from __future__ import annotations

import contextlib
import fcntl
import filecmp
import functools
import glob
import hashlib
import os
import shutil
from typing import Any, Callable

from .cache_store import CacheStore, report_filling
from .untested import compiling


def _keep_times_of_rewritten_sources(folder: str) -> None:
    """`load_inline` writes its sources at every call, which ninja takes for an edit."""
    for source in glob.glob(os.path.join(glob.escape(folder), "*.c[up]*")):
        earlier = os.path.join(folder, "." + os.path.basename(source))
        if os.path.exists(earlier) and filecmp.cmp(source, earlier, shallow=False):
            shutil.copystat(earlier, source)
        else:
            shutil.copy2(source, earlier)


def _build_times(folder: str) -> list[int]:
    return [os.stat(library).st_mtime_ns for library in glob.glob(os.path.join(glob.escape(folder), "*.so"))]


def share_builds(store: CacheStore, module: Any) -> None:
    """Not in a run's own files, as other caches are: an origin needs the library's symbols after the run has gone."""
    root = os.path.join(store.workspace, "extensions")
    users_folder, run_ninja = module._get_build_directory, module._run_ninja_build

    def shared_folder(name: str, verbose: bool) -> str:
        theirs = users_folder(name, verbose)
        ours = os.path.join(root, hashlib.sha256(os.fsencode(theirs)).hexdigest()[:16])
        if not os.path.exists(ours):
            shutil.copytree(theirs, ours)  # What the user has built already is not built again.
        with contextlib.suppress(FileNotFoundError):
            os.unlink(os.path.join(ours, "lock"))  # Of a run that was ended while it built.
        return ours

    def build(folder: str, *arguments: Any, **keywords: Any) -> None:
        with contextlib.nullcontext() if folder.startswith(root) else store.using(folder):
            _keep_times_of_rewritten_sources(folder)
            before = _build_times(folder)
            run_ninja(folder, *arguments, **keywords)
            if folder.startswith(root) and _build_times(folder) != before:
                report_filling(store.run_folder)

    def one_run_at_a_time(load: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(load)
        def locked(*arguments: Any, **keywords: Any) -> Any:
            with open(root + ".lock", "w") as lock, compiling():
                fcntl.flock(lock, fcntl.LOCK_EX)
                return load(*arguments, **keywords)

        return locked

    module._get_build_directory, module._run_ninja_build = shared_folder, build
    module.load, module.load_inline = one_run_at_a_time(module.load), one_run_at_a_time(module.load_inline)

"""Tells the inspector which tensor libraries a run loads, and how they were built."""
from __future__ import annotations

import os
from typing import Any

from ..process.import_hooks import when_imported
from ..wire import events


def _report_build(torch: Any) -> None:
    """From constants alone: `torch.__config__.show()` would wake the GPU's driver."""
    flags = vars(torch._C)
    parts = [name for name, flag in (("MKL", "has_mkl"), ("oneDNN", "has_mkldnn"), ("OpenMP", "has_openmp"))
             if flags.get(flag) or flags.get("_" + flag)]
    parts += ["FBGEMM"] if "fbgemm" in torch.backends.quantized.supported_engines else []
    details = ((name, getattr(torch.version, name, None)) for name in ("cuda", "hip", "debug", "git_version"))
    parts += [f"{name}={value}" for name, value in details if value]
    events.fact("torch build", ", ".join(parts))


def _report_cpu_level(torch: Any) -> None:
    allowed = ("AVX2",) if os.environ.get("ATEN_CPU_CAPABILITY") == "avx2" else ()
    used = torch.__config__.show().partition("CPU capability usage: ")[2].partition("\n")[0]
    events.cpu_level(is_obeyed=used in ("NO AVX", "DEFAULT", *allowed))


def report_versions() -> None:
    for name in ("numpy", "torch"):
        when_imported(name, lambda library: events.library(library.__name__, str(library.__version__)))
    when_imported("torch", _report_build)


def report_cpu_level() -> None:
    when_imported("torch", _report_cpu_level)

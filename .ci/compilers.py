"""Checks the syntax with another compiler and fmt: compilers.py BUILD CACHE ENVIRONMENT units|files [FOLDER...].

ENVIRONMENT is a conda environment with both. The other libraries are the system's. In a unit, one file's includes
serve the next, so only `files`, which takes each source alone, is sure to find a missing include.
"""
from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from units import Unit, check_changed, units_of, within


def main(build: str, cache: str, environment: str, grain: str, *folders: str) -> int:
    prefix = Path(environment)
    compiler = next(path for pattern in ("clang++", "*-conda-*-g++") for path in (prefix / "bin").glob(pattern))
    system = subprocess.check_output(["g++", "-print-multiarch"], text=True).strip()
    command = [str(compiler), "-fsyntax-only", "-Werror", "-isystem", f"{prefix}/include",
               "-idirafter", "/usr/include", "-idirafter", f"/usr/include/{system}"]
    packages = " ".join(sorted(path.name for path in (prefix / "conda-meta").iterdir()))

    def compiles(unit: Unit) -> bool:
        done = subprocess.run([*command, *unit.flags, "-x", "c++", "-"], input=unit.text(), text=True,
                              capture_output=True)
        print(done.stderr, end="", flush=True)
        return done.returncode == 0

    units = within(folders, units_of(Path(build)))
    if grain == "files":
        units = [Unit((source,), unit.flags) for unit in units for source in unit.sources]
    return 0 if check_changed(units, compiles, lambda unit: packages, Path(cache)) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

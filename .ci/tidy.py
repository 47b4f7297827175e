"""Runs clang-tidy from the project's root: tidy.py BUILD_FOLDER CACHE_FOLDER [FOLDER...].

Most of its time goes to the standard and Qt headers, so it checks the build's units, not single files.
"""
from __future__ import annotations

import functools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from units import PROBE_HEADERS, ROOT, Unit, check_changed, tracked, units_of, within

OUR_FILES = "^" + re.sub(r"([][.+*?(){}|^$])", r"\\\1", str(ROOT)) + "/"
# At its usual depth the static analyzer takes minutes for a unit, on paths through the standard library.
SHALLOW = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=3000")


@functools.lru_cache(maxsize=None)
def configuration_of(folder: Path) -> str:
    return subprocess.check_output(["clang-tidy", "--dump-config", folder / "any.cpp", "--"], text=True)


def is_tidy(unit: Unit) -> bool:
    # The static analyzer looks into included source files only from a file with this prefix.
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".cpp") as file:
        file.write(unit.text())
        file.flush()
        done = subprocess.run(["clang-tidy", "--quiet", f"--config={configuration_of(unit.sources[0].parent)}",
                               f"--header-filter={OUR_FILES}", file.name, "--", *unit.flags, *SHALLOW],
                              capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main(build: str, cache: str, *folders: str) -> int:
    version = subprocess.check_output(["clang-tidy", "--version"], text=True).partition("Default target")[0]

    def settings(unit: Unit) -> str:
        lines = configuration_of(unit.sources[0].parent).splitlines()
        return version + "".join(sorted(line for line in lines if not line.startswith("User:")))

    # The built-in scenarios are in no target: tensorsleuth compiles them when they are run.
    # clang 14 cannot read libtorch 1.13 as C++20.
    scenarios = [Unit((ROOT / name,), ("-std=c++17", f"-I{PROBE_HEADERS}"))
                 for name in tracked("resources/scenarios/*.cpp")]
    units = within(folders, units_of(Path(build)) + scenarios)
    return 0 if check_changed(units, is_tidy, settings, Path(cache)) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

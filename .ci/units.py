"""What the build compiles, for the checks that read C++, and a way to skip what has passed before."""
from __future__ import annotations

import concurrent.futures
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Callable, NamedTuple

ROOT = Path.cwd()
INCLUDE = re.compile(r'^\s*#\s*include\s+["<]([^">]+)[">]', re.MULTILINE)
PROBE_HEADERS = ROOT / "core/guest/probe/include"


class Unit(NamedTuple):
    """Sources that are compiled as one."""

    sources: tuple[Path, ...]
    flags: tuple[str, ...]

    def text(self) -> str:
        return "".join(f'#include "{path}" // NOLINT(bugprone-suspicious-include)\n' for path in self.sources)


def tracked(*patterns: str) -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard", *patterns], text=True)
    return [name for name in listing.split("\0") if name and os.path.exists(name)]


@functools.lru_cache(maxsize=None)
def includes_of(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text())


def units_of(build: Path) -> list[Unit]:
    """Without generated code, and with each source in one unit only."""
    entries = json.loads((build / "compile_commands.json").read_text())
    units, left = [], {ROOT / name for name in tracked("*.cpp")}
    # The library comes before a program that borrows some of its sources.
    for entry in sorted(entries, key=lambda entry: "/sleuth_" not in entry["file"]):
        file, words = Path(entry["file"]), shlex.split(entry["command"])
        members = [Path(name) for name in includes_of(file)] if file.parent.name == "Unity" else [file]
        sources = tuple(member for member in members if member in left)
        left -= set(sources)
        if sources:
            # Clang does not know all of GCC's warnings.
            units.append(Unit(sources, (*words[1:words.index("-o")], "-Wno-unknown-warning-option")))
    return units


def within(folders: tuple[str, ...], units: list[Unit]) -> list[Unit]:
    chosen = [unit for unit in units if any(ROOT / folder in unit.sources[0].parents for folder in folders or ["."])]
    if not chosen:
        raise SystemExit(f"nothing is compiled in {' '.join(folders)}")
    return chosen


def _own_files(file: Path, found: set[Path]) -> set[Path]:
    if file not in found:
        found.add(file)
        for name in includes_of(file):
            for folder in (ROOT, file.parent, PROBE_HEADERS):
                if (folder / name).is_file():
                    _own_files(folder / name, found)
    return found


def _digest(unit: Unit, settings: str) -> str:
    # Without the checkout's path, so that another checkout can use it.
    digest = hashlib.sha256((settings + " ".join(unit.flags).replace(str(ROOT), "")).encode())
    files: set[Path] = set()
    for source in unit.sources:
        _own_files(source, files)
    for file in (*unit.sources, *sorted(files)):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def check_changed(units: list[Unit], check: Callable[[Unit], bool], settings: Callable[[Unit], str],
                  cache: Path) -> bool:
    """A unit that passed is skipped until a file of ours in it, its flags or its `settings` change."""
    def passes(unit: Unit) -> bool:
        stamp = cache / _digest(unit, settings(unit))
        if not stamp.exists() and check(unit):
            stamp.touch()
        return stamp.exists()

    cache.mkdir(parents=True, exist_ok=True)
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(passes, sorted(units, key=lambda unit: -len(unit.sources)))))

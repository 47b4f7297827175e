"""clang-tidy, made quick enough for two cores.

Most of its time goes to the standard and Qt headers, so files with the same flags are checked as one unit.
A file that passed is skipped until it, a header of ours that it includes, its flags or the settings change.
"""
from __future__ import annotations

import concurrent.futures
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path.cwd()
INCLUDE = re.compile(rb'^\s*#\s*include\s+["<]([^">]+)[">]', re.MULTILINE)
MOST_FILES_IN_A_UNIT = 12
OUR_FILES = "^" + re.sub(r"([][.+*?(){}|^$])", r"\\\1", str(ROOT)) + "/"


class Setting(NamedTuple):
    flags: tuple[str, ...]
    configuration: str


@functools.lru_cache(maxsize=None)
def configuration_of(folder: Path) -> str:
    return subprocess.check_output(["clang-tidy", "--dump-config", folder / "any.cpp", "--"], text=True)


class Tidy:
    def __init__(self, build: Path, cache: Path) -> None:
        self._build = build
        self._cache = cache
        self._version = subprocess.check_output(["clang-tidy", "--version"], text=True).partition("Default target")[0]
        database = json.loads((build / "compile_commands.json").read_text())
        self._commands = {Path(entry["file"]): shlex.split(entry["command"]) for entry in database}
        cache.mkdir(parents=True, exist_ok=True)

    def check(self, names: list[str]) -> bool:
        pending: dict[Setting, list[Path]] = {}
        for source in (ROOT / name for name in names):
            setting = self._setting_of(source)
            if not self._stamp(source, setting).exists():
                pending.setdefault(setting, []).append(source)
        units = []
        for setting, sources in pending.items():
            count = -(-len(sources) // MOST_FILES_IN_A_UNIT)
            units += [(sources[first::count], setting) for first in range(count)]
        units.sort(key=lambda unit: -len(unit[0]))
        with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return all(list(pool.map(lambda unit: self._check_unit(*unit), units)))

    def _setting_of(self, source: Path) -> Setting:
        # The built-in scenarios are in no target: tensorsleuth compiles them when they are run.
        # clang 14 cannot read libtorch 1.13 as C++20.
        command = self._commands.get(source, ["c++", "-std=c++17", f"-I{self._build}/include", "-o"])
        return Setting(tuple(command[1:command.index("-o")]), configuration_of(source.parent))

    def _own_files(self, source: Path, found: set[Path]) -> set[Path]:
        if source not in found:
            found.add(source)
            for name in INCLUDE.findall(source.read_bytes()):
                for folder in (ROOT, source.parent, self._build / "include"):
                    if (folder / os.fsdecode(name)).is_file():
                        self._own_files(folder / os.fsdecode(name), found)
        return found

    def _stamp(self, source: Path, setting: Setting) -> Path:
        # Without paths, so that another checkout can use it.
        flags = " ".join(setting.flags).replace(str(self._build), "").replace(str(ROOT), "")
        configuration = re.sub(r"(?m)^User:.*$", "", setting.configuration)
        digest = hashlib.sha256((self._version + flags + "".join(sorted(configuration.splitlines()))).encode())
        for path in sorted(self._own_files(source, set())):
            digest.update(path.read_bytes())
        return self._cache / digest.hexdigest()

    def _check_unit(self, sources: list[Path], setting: Setting) -> bool:
        stamps = {source: self._stamp(source, setting) for source in sources}
        # The static analyzer looks into included source files only from a file with this prefix.
        with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".cpp") as unit:
            unit.writelines(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources)
            unit.flush()
            command = ["clang-tidy", "--quiet", f"--config={setting.configuration}", f"--header-filter={OUR_FILES}",
                       unit.name, "--", *setting.flags]
            done = subprocess.run(command, capture_output=True, text=True)
        compiles = done.returncode in (0, 1) and "[clang-diagnostic-error" not in done.stdout
        if not compiles and len(sources) > 1:
            # Two files may each have a private function of one name.
            named = [source for source in sources if f"{source}:" in done.stdout]
            apart = named[::2] if 1 < len(named) else sources[::2]
            rest = [source for source in sources if source not in apart]
            return all([self._check_unit(part, setting) for part in (apart, rest)])
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
        named_by_source = {source: any(f"{path}:" in done.stdout for path in self._own_files(source, set()))
                           for source in sources}
        for source, stamp in stamps.items():
            if done.returncode == 0 or (compiles and any(named_by_source.values()) and not named_by_source[source]):
                stamp.touch()
        return done.returncode == 0

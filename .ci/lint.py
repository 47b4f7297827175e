"""Runs every linter from the project's root: lint.py BUILD_FOLDER CACHE_FOLDER."""
from __future__ import annotations

import concurrent.futures
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path.cwd()
QUOTED_INCLUDE = re.compile(rb'^\s*#\s*include\s+["<]([^">]+)[">]', re.MULTILINE)


def tracked(*patterns: str) -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard", *patterns], text=True)
    return [name for name in listing.split("\0") if name and os.path.exists(name)]


def with_own_headers(source: Path, found: set[Path]) -> set[Path]:
    if source not in found:
        found.add(source)
        for name in QUOTED_INCLUDE.findall(source.read_bytes()):
            for folder in (ROOT, source.parent, ROOT / "core/guest/probe"):
                if (folder / os.fsdecode(name)).is_file():
                    with_own_headers(folder / os.fsdecode(name), found)
    return found


def tidy(build: str, cache: Path) -> bool:
    """clang-tidy takes many minutes, so a file that passed is skipped until it or what it includes changes."""
    settings = subprocess.check_output(["clang-tidy", "--version"]).partition(b"Default target")[0]
    settings += b"".join(Path(name).read_bytes() for name in tracked("*.clang-tidy"))
    database = json.loads(Path(build, "compile_commands.json").read_text())
    commands = {entry["file"]: entry["command"] for entry in database}
    cache.mkdir(parents=True, exist_ok=True)

    def check(name: str) -> bool:
        command = commands.get(str(ROOT / name))
        if command is None:
            print(f"{name} is in no CMake target, so clang-tidy cannot check it")
            return False
        digest = hashlib.sha256(settings + command.replace(build, "").replace(str(ROOT), "").encode())
        for path in sorted(with_own_headers(ROOT / name, set())):
            digest.update(path.read_bytes())
        passed = cache / digest.hexdigest()
        if not passed.exists():
            done = subprocess.run(["clang-tidy", "--quiet", "-p", build, name], capture_output=True, text=True)
            if done.returncode != 0:
                print(done.stdout or done.stderr, flush=True)
                return False
            passed.touch()
        return True

    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check, tracked("*.cpp"))))


def main(build: str, cache: str) -> int:
    commands = {
        "clang-format": ["clang-format", "--dry-run", "--Werror", *tracked("*.cpp", "*.h")],
        "flake8": [sys.executable, "-m", "flake8", *tracked("*.py")],
        "mypy": [sys.executable, "-m", "mypy", "--cache-dir", f"{build}/mypy", *tracked("*.py", ":!tests")],
        "shellcheck": ["shellcheck", "dev", ".ci/run"],
    }
    failed = [name for name, command in commands.items() if subprocess.run(command).returncode != 0]
    if not tidy(build, Path(cache)):
        failed.append("clang-tidy")
    print("lint: " + (", ".join(failed) + " failed" if failed else "clean"))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Runs every linter from the project's root: lint.py BUILD_FOLDER CACHE_FOLDER."""
from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from tidy import Tidy

# Their scripts are faulty on purpose, and have the same names in every folder.
NOT_LESSONS = ":!resources/lessons"


def tracked(*patterns: str) -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard", *patterns], text=True)
    return [name for name in listing.split("\0") if name and os.path.exists(name)]


def main(build: str, cache: str) -> int:
    commands = {
        "clang-format": ["clang-format", "--dry-run", "--Werror", *tracked("*.cpp", "*.h")],
        "flake8": [sys.executable, "-m", "flake8", *tracked("*.py")],
        "mypy": [sys.executable, "-m", "mypy", "--cache-dir", f"{build}/mypy",
                 *tracked("*.py", ":!tests", NOT_LESSONS)],
        "shellcheck": ["shellcheck", "dev", ".ci/run"],
    }
    failed = [name for name, command in commands.items() if subprocess.run(command).returncode != 0]
    if not Tidy(Path(build), Path(cache)).check(tracked("*.cpp", NOT_LESSONS)):
        failed.append("clang-tidy")
    print("lint: " + (", ".join(failed) + " failed" if failed else "clean"))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Runs the quick linters from the project's root: lint.py CACHE_FOLDER."""
from __future__ import annotations

import subprocess
import sys

from units import tracked

# Their scripts are faulty on purpose, and have the same names in every folder.
NOT_LESSONS = ":!resources/lessons"
# Checked apart, since the package has the name of the agent's probe.
PACKAGES = "python"


def main(cache: str) -> int:
    mypy = [sys.executable, "-m", "mypy", "--cache-dir"]
    commands = {
        "layers": [sys.executable, "-B", ".ci/layers.py"],
        "clang-format": ["clang-format", "--dry-run", "--Werror", *tracked("*.cpp", "*.h")],
        "flake8": [sys.executable, "-m", "flake8", *tracked("*.py")],
        "mypy": [*mypy, cache, *tracked("*.py", ":!tests", NOT_LESSONS, f":!{PACKAGES}")],
        "mypy on the packages": [*mypy, f"{cache}/{PACKAGES}", *tracked(f"{PACKAGES}/*.py")],
        "shellcheck": ["shellcheck", "dev", ".ci/run", *tracked("*.sh")],
    }
    failed = [name for name, command in commands.items() if subprocess.run(command).returncode != 0]
    print("lint: " + (", ".join(failed) + " failed" if failed else "clean"))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

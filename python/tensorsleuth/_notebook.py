"""The `%%sleuth` magic of IPython and Jupyter."""
from __future__ import annotations

import contextlib
import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

from ._calls import run
from ._program import Error
from ._result import Result


@contextlib.contextmanager
def _modules_of_working_folder() -> Iterator[None]:
    """A cell can import them, and a script from elsewhere could not."""
    before = os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (os.getcwd(), before)))
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONPATH"]
        else:
            os.environ["PYTHONPATH"] = before


def sleuth(line: str, cell: str) -> Result:
    """Run the cell under tensorsleuth, as a script of its own. The line takes the options of `tensorsleuth run`."""
    from IPython.core.error import UsageError

    words = shlex.split(line)
    end = words.index("--") if "--" in words else len(words)
    with tempfile.TemporaryDirectory(prefix="tensorsleuth-") as folder, _modules_of_working_folder():
        script = Path(folder, "cell.py")
        # In place of the magic's line, so that the others keep their numbers.
        script.write_text("# %%sleuth\n" + cell, encoding="utf-8")
        try:
            return run(script, words[end + 1:], options=words[:end])
        except Error as error:
            raise UsageError(str(error)) from None


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(sleuth, "cell")


def register_if_in_ipython() -> None:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if shell is not None:
        load_ipython_extension(shell)

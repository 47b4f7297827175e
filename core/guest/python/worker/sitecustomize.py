"""On PYTHONPATH during a run, so that each Python which the script starts joins that run."""
import os
import sys


def _join() -> None:
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != here]
    if sys.version_info >= (3, 8) and "TENSORSLEUTH_RUN" in os.environ:
        sys.dont_write_bytecode = True  # It would count among the run's files.
        sys.path.insert(0, os.path.dirname(here))
        try:
            from _tensorsleuth.hosting import workers
        finally:
            del sys.path[0]
        workers.join(os.environ["TENSORSLEUTH_RUN"])

    # This module hides the interpreter's own.
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


_join()

"""Says which elements of a script's tensors come out wrong, why, and at which line."""
from ._calls import load, run
from ._findings import Capture, Culprit, Finding
from ._notebook import load_ipython_extension, register_if_in_ipython
from ._probe import probe
from ._program import Error
from ._result import Result

__all__ = ["Capture", "Culprit", "Error", "Finding", "Result", "load", "load_ipython_extension", "probe", "run"]

register_if_in_ipython()
del register_if_in_ipython

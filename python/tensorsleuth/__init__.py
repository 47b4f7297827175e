"""Says which elements of a script's tensors come out wrong, why, and at which line."""
from ._probe import probe

__all__ = ["probe"]

"""Makes a cell's samples, and each trial, independent of what the process did before."""
from __future__ import annotations

import random
import sys

import torch

from .. import entropy


def restart_torch(seed: int) -> None:
    torch.default_generator.manual_seed(seed)  # `torch.manual_seed` takes longer than most calls.


def restart_all(seed: int) -> None:
    entropy.restart(str(seed))
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)
    restart_torch(seed)

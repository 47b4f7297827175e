"""Makes a cell's samples, and each trial, independent of what the process did before."""
from __future__ import annotations

import random
import sys

import torch

from ..pins import entropy


def restart_torch(seed: int) -> None:
    torch.default_generator.manual_seed(seed)  # `torch.manual_seed` takes longer than most calls.


def restart_all(seed: int) -> None:
    # NumPy 2 imports its generator only when it is named, and draws as it does.
    generators = [random, *([sys.modules["numpy"].random] if "numpy" in sys.modules else [])]
    entropy.restart(str(seed))
    for generator in generators:
        generator.seed(seed)
    restart_torch(seed)

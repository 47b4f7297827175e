"""A worker takes its process id for a seed. That is another number in each run, and nothing can pin it."""
import os
import sys

import numpy as np

rank = 0
seed = rank if "fixed" in sys.argv else os.getpid()
noise = np.random.default_rng(seed).normal(size=(3, 5))
print("noise:", noise)

"""np.random.seed seeds NumPy's global generator, and does nothing for one that default_rng makes."""
import sys

import numpy as np

np.random.seed(7)
readings = np.random.rand(4, 6)

jitter = np.random.default_rng(7 if "fixed" in sys.argv else None)
readings[2:] += jitter.normal(scale=0.1, size=(2, 6))
print("readings:", readings)

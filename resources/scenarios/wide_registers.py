"""NumPy computes a float32 exp in another way on a CPU with wide registers, so the last bits differ between CPUs."""
import sys

import numpy as np

times = np.arange(24, dtype=np.float32).reshape(4, 6) / 7
if "fixed" in sys.argv:
    decay = np.exp(-times.astype(np.float64)).astype(np.float32)
else:
    decay = np.exp(-times)
print("decay:", decay)

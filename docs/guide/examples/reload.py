import os

import numpy as np

np.arange(4096.0).tofile("cache.bin")
cached = np.memmap("cache.bin", dtype=float, mode="r")
os.truncate("cache.bin", 0)
print("total:", cached.sum())

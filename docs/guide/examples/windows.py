import numpy as np
from numpy.lib.stride_tricks import as_strided

signal = np.arange(6.0)
windows = as_strided(signal, shape=(6, 3), strides=(8, 8))
smooth = windows.mean(axis=1)
print("smooth:", smooth)

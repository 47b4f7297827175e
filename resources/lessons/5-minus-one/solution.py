import ctypes

import numpy as np

# Wind from N, NE, E, SE, S, SW, W and NW.
wind = np.array([3., 5., 4., 2., 1., 6., 9., 7.])

# The array as C code sees it: a bare address.
address = ctypes.POINTER(ctypes.c_double)
raw = wind.ctypes.data_as(address)

# Each direction minus the one before it.
# Before N comes NW, the last.
change = np.zeros(8)
for i in range(8):
    change[i] = raw[i] - raw[(i - 1) % 8]

print("change:", change)
